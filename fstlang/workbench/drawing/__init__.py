"""Pictures of machines, and the rendering of any picture."""
