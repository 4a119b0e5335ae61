"""Which aspect a segment is about: seeds, the teacher, the students, and the decision."""
