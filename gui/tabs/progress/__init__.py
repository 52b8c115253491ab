"""The Progress tab: did it work?"""
