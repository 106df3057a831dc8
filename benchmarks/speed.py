"""Every speed comparison, in one table: python benchmarks/speed.py"""

from itertools import chain

if __name__ == "__main__":  # A spawned process imports this file, and needs none of these.
    import cores
    import explore
    import household
    import problems
    import rendering
    from table import show

    parts = rendering, problems, explore, cores
    show(chain(*(part.rows() for part in parts), household.rows(["manipulation"])))
