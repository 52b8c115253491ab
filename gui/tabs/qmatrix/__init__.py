"""The Q-matrix tab: which skills does each item test?"""
