"""C4.5 Release 8: a tree that is grown greedily, and then simplified."""
