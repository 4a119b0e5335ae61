# These seeds and the reviews in model-written-hotel-reviews.csv are model-written.
room: [room, bed, bathroom, shower, mattress, spacious]
cleanliness: [clean*, dirty, spotless, filthy, stain*, mould*]
staff: [staff, reception*, service, friendly, helpful, front desk]
breakfast: [breakfast, buffet, coffee, eggs, croissant*]
location: [location, central, walk, close to, area]
noise: [nois*, loud, quiet, soundproof*, earplugs]
wifi: [wifi, wi-fi, internet, online]
price: [price*, value, expensive, cheap*, overpriced, money]
