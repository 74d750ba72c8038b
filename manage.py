#!/usr/bin/env python3
from stylist.cli import main

if __name__ == "__main__":
    main()
