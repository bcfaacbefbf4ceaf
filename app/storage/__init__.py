"""What Holdlight keeps on disk: the journal, and the files that people edit."""
