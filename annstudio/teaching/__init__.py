"""Goals, locks, hand-outs and marking, for teachers' exercises and for the steps of lessons."""
