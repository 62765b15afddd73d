"""The tables of Osama and Abu-Elkheir, *Can Incremental Learning help with KG Completion?*"""
