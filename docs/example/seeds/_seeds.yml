seeds:
  - name: products
    description: The catalogue, with prices in cents.
  - name: countries
    description: The countries that the shop delivers to, and their sales regions.
