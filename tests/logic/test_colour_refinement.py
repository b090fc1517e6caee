from ilp_tactics.logic.colour_refinement import rank_values, refine_colours


def test_equal_values_share_a_dense_rank():
    assert list(rank_values({"a": 9, "b": 2, "c": 9}).items()) == [("b", 0), ("a", 1), ("c", 1)]


def test_refinement_separates_vertices_by_position_and_keeps_symmetric_ones_together():
    colours = refine_colours(dict.fromkeys("abcd", 0), [(0, "ab"), (1, "cd"), (1, "dc")])
    assert colours == {"a": 0, "b": 1, "c": 2, "d": 2}
