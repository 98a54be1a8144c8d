exports.gross = (net) => decimal(net).mul("1.21");
