"""Sentence grammars: rules with features, their binary form, CKY, forests, trees and generation."""
