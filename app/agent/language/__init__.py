"""A sentence in, typed wishes out, with no model. The way in is `understanding.understand`."""
