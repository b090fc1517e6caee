"""Programs and problems in the formats of other tools."""
