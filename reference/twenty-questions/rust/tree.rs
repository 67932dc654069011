//! A binary tree in which every node has two children or none.

use std::fmt::{self, Display, Formatter};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BinaryTree<T> {
    value: T,
    children: Option<Box<[Self; 2]>>,
}

impl<T> BinaryTree<T> {
    pub fn leaf(value: T) -> Self {
        Self { value, children: None }
    }

    pub fn branch(value: T, left: Self, right: Self) -> Self {
        Self { value, children: Some(Box::new([left, right])) }
    }

    pub fn value(&self) -> &T {
        &self.value
    }

    /// Left, then right.
    pub fn children(&self) -> Option<&[Self; 2]> {
        self.children.as_deref()
    }

    pub fn children_mut(&mut self) -> Option<&mut [Self; 2]> {
        self.children.as_deref_mut()
    }
}

impl<T: fmt::Debug> Display for BinaryTree<T> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.children() {
            Some([left, right]) => write!(f, "BinaryTree({:?}, {left}, {right})", self.value),
            None => write!(f, "BinaryTree({:?})", self.value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fork(root: u8, left: u8, right: u8) -> BinaryTree<u8> {
        BinaryTree::branch(root, BinaryTree::leaf(left), BinaryTree::leaf(right))
    }

    #[test]
    fn accessors_return_what_constructors_were_given() {
        assert_eq!((BinaryTree::leaf(1).value(), BinaryTree::leaf(1).children()), (&1, None));
        assert_eq!(fork(1, 2, 3).value(), &1);
        assert_eq!(fork(1, 2, 3).children(), Some(&[2, 3].map(BinaryTree::leaf)));
    }

    #[test]
    fn equality_minds_values_order_and_shape() {
        assert_eq!(fork(1, 2, 3), fork(1, 2, 3));
        for other in [fork(0, 2, 3), fork(1, 3, 2), BinaryTree::leaf(1)] {
            assert_ne!(fork(1, 2, 3), other);
        }
    }

    #[test]
    fn the_printed_form_shows_the_shape() {
        assert_eq!(fork(1, 2, 3).to_string(), "BinaryTree(1, BinaryTree(2), BinaryTree(3))");
    }
}
