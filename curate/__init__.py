"""What curators read and take away: the review notebook, the report and the exports."""
