"""Text to query trees and back.

scanner → tagger (with guessing) → dates, quantities, examples → attachment → grammar → builder
"""
