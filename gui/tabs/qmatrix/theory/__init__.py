"""What teachers know of the subject: prerequisites, and expected profiles."""
