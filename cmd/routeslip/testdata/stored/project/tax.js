module.exports = (amount, rate) => decimal(amount).mul(rate).round(2);
