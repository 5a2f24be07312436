"""Ways to compute a posterior without its formula, each with the working that a lesson shows."""
