"""The part of gradelark that lives in the student's process."""
