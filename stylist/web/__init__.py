"""What every page needs: access rules, the request type, downloads and template tags."""
