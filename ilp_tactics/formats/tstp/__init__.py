"""TSTP derivations: the proofs that E and Vampire print, read into traces and written from them."""
