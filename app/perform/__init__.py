"""The live show: the performer's and the audience's pages."""
