"""Results to drawings, with matplotlib. All wording arrives from the templates."""
