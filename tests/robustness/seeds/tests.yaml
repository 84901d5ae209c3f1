Config:
  hfst: {Gen: x}
Tests:
  Nouns:
    fox+N+PL: [foxes, ~foxs]
    cat+N: cat
