"""The output folder and the processes that fill it, for sites and exams alike."""
