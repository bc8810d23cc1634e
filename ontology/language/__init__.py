"""Text to query trees and back.

scanner → tagger → dates, quantities, examples → idioms → guessing → attachment → grammar → builder

Each stage up to the grammar rewrites a list of tagged tokens by patterns: see `tokens.py`.
"""
