# Model-written lists of names that are nobody's. The tagger is trained on them, and must be sure
# of a finding that lies inside one. Entries are plain text.
brands: |
  Ralph Lauren|John Lewis|Wendy's|Charles Schwab|Eliquis|sertraline|eggs Benedict|Ford Sierra|Calvin Klein
  Tommy Hilfiger|Michael Kors|Kate Spade|Marc Jacobs|Tory Burch|Tom Ford|Hugo Boss|Ted Baker|Paul Smith|Fred Perry
  Ben Sherman|Karen Millen|Dorothy Perkins|Laura Ashley|Cath Kidston|Jack Wills|Oliver Bonas|Ann Taylor|Eddie Bauer
  Eileen Fisher|Lane Bryant|Steve Madden|Kenneth Cole|Cole Haan|Jimmy Choo|Stuart Weitzman|Sam Edelman|Kurt Geiger
  Dr. Martens|Allen Edmonds|Russell & Bromley|Clarks|Vera Bradley|Vera Wang|Lilly Pulitzer|Kendra Scott
  Louis Vuitton|Christian Dior|Yves Saint Laurent|Giorgio Armani|Stella McCartney|Alexander McQueen
  Vivienne Westwood|Massimo Dutti|Helly Hansen|Jack Wolfskin|L.L.Bean|J.Crew|Brooks Brothers|Abercrombie & Fitch
  Hollister|Levi's|Wrangler|Carhartt|Patagonia|The North Face|Lululemon|Nike|Adidas|Reebok|New Balance|Under Armour
  Zara|Uniqlo|Primark|Burberry|Charles Tyrwhitt|Thomas Pink|Moss Bros|Sweaty Betty|River Island|Miss Selfridge
  Ann Summers|Victoria's Secret|Warby Parker|Ray-Ban|Oakley|Daniel Wellington|Patek Philippe|Harry Winston
  David Yurman|Estée Lauder|Elizabeth Arden|Bobbi Brown|Charlotte Tilbury|Jo Malone|Molton Brown|Liz Earle
  Laura Mercier|Mary Kay|Max Factor|Paula's Choice|Burt's Bees|John Frieda|Paul Mitchell|Sally Hansen|Maybelline
  Clinique|Kiehl's|Aveda|Olay|Nivea|CeraVe|Neutrogena|Gillette|Colgate|Sephora|Ulta|Toni & Guy|Yves Rocher
  La Roche-Posay|Marks & Spencer|Sainsbury's|Morrisons|Waitrose|Tesco|Asda|Aldi|Lidl|Harrods|Selfridges
  Harvey Nichols|Fortnum & Mason|House of Fraser|Debenhams|Fenwick|WHSmith|Waterstones|Boots|Superdrug
  Holland & Barrett|Robert Dyas|Argos|Currys|Halfords|Wickes|Travis Perkins|Jewson|Dunelm|Ernest Jones|H. Samuel
  Trader Joe's|Harris Teeter|Fred Meyer|Kroger|Albertsons|Publix|Wegmans|Meijer|Winn-Dixie|Safeway|Sam's Club
  Costco|Walmart|Target|Walgreens|Macy's|Kohl's|Dillard's|Nordstrom|Neiman Marcus|Bloomingdale's|Saks Fifth Avenue
  JCPenney|Lowe's|Home Depot|Menards|Dick's Sporting Goods|Barnes & Noble|Duane Reade|Michaels|Ethan Allen
  Williams Sonoma|Pottery Barn|West Elm|Herman Miller|Ashley Furniture|Raymour & Flanigan|Wayfair|IKEA
  Benjamin Moore|Sherwin-Williams|Farrow & Ball|Emma Bridgewater|Royal Doulton|Wedgwood|David Jones|Harvey Norman
  Dan Murphy's|Coles|Woolworths|Bunnings|Myer|Dick Smith|R.M. Williams|Lorna Jane|Peter Alexander|Loblaws|Sobeys
  Canadian Tire|Dunnes Stores|McDonald's|Arby's|Denny's|Hardee's|Carl's Jr.|Papa John's|Papa Murphy's|Jimmy John's
  Jersey Mike's|Tim Hortons|Bob Evans|Ruby Tuesday|Marie Callender's|Long John Silver's|Raising Cane's|Culver's
  Zaxby's|Popeyes|Chick-fil-A|Chipotle|Taco Bell|Panera Bread|Olive Garden|Applebee's|Cracker Barrel
  Texas Roadhouse|Ruth's Chris|P.F. Chang's|Chuck E. Cheese|Dave & Buster's|Auntie Anne's|Baskin-Robbins
  Ben & Jerry's|Five Guys|Little Caesars|Domino's|Starbucks|Peet's Coffee|Dunkin'|Krispy Kreme|Greggs|Nando's
  Wagamama|Pret A Manger|Costa|Frankie & Benny's|Miller & Carter|Toby Carvery|Harry Ramsden's|Wetherspoons
  Greene King|Franco Manca|Carluccio's|Gail's|Leon|Bill's|Patisserie Valerie|Gloria Jean's|Hungry Jack's
  Guzman y Gomez|Betty Crocker|Sara Lee|Duncan Hines|Oscar Mayer|Jimmy Dean|Little Debbie|Mrs. Fields
  Orville Redenbacher's|Newman's Own|Bob's Red Mill|Annie's|Amy's Kitchen|Campbell's|Kellogg's|Heinz|Mr Kipling
  Aunt Bessie's|Bernard Matthews|McVitie's|Warburtons|Cadbury|Thorntons|Walkers|Tunnock's|Colman's|Lea & Perrins
  Branston|Marmite|Vegemite|Tim Tam|Hershey's|Reese's|Russell Stover|Baby Ruth|Mike and Ike|Werther's Original
  Ferrero Rocher|Lindt|Godiva|Häagen-Dazs|Pepperidge Farm|Hidden Valley|Philadelphia cream cheese|Dr Pepper
  Mountain Dew|Jack Daniel's|Jim Beam|Johnnie Walker|Captain Morgan|Jose Cuervo|Don Julio|Evan Williams
  Elijah Craig|Jameson|Glenfiddich|Macallan|Hendrick's|Gordon's|Baileys|Tia Maria|Samuel Adams|Stella Artois
  John Smith's|Timothy Taylor's|Guinness|Heineken|Miller Lite|Sierra Nevada|Dom Pérignon|Rémy Martin|Hennessy
  Kendall-Jackson|Jacob's Creek|Kim Crawford|Oyster Bay|Earl Grey|Lady Grey|Darjeeling|Assam|lapsang souchong
  English Breakfast|Twinings|Tetley|Yorkshire Tea|PG Tips|Taylors of Harrogate|Harney & Sons|Maxwell House|Folgers
  Douwe Egberts|Wells Fargo|Morgan Stanley|Goldman Sachs|JPMorgan Chase|Merrill Lynch|Edward Jones|Raymond James
  T. Rowe Price|Franklin Templeton|Fannie Mae|Freddie Mac|Sallie Mae|Fidelity|Vanguard|Capital One|Bank of America
  Citibank|Truist|Fifth Third|Ally Bank|Navy Federal|American Express|Barclays|Lloyds|NatWest|Halifax|Nationwide
  Santander|HSBC|Monzo|Starling|Revolut|Coutts|Hargreaves Lansdown|AJ Bell|St. James's Place|Julius Baer|Westpac
  Macquarie|Scotiabank|HDFC Bank|Kotak Mahindra|ICICI|Standard Chartered|Northern Trust|John Hancock|State Farm
  Allstate|Geico|Liberty Mutual|Lincoln Financial|Prudential|MetLife|Aetna|Cigna|Humana|Kaiser Permanente
  Blue Cross Blue Shield|Molina Healthcare|Oscar Health|Aviva|Admiral|Churchill|Hastings Direct|Direct Line
  Scottish Widows|Legal & General|Bupa|AXA|Allianz|Hiscox|Sheilas' Wheels|Medibank|Sun Life|Chubb|FedEx|UPS|DHL
  Royal Mail|Parcelforce|Evri|Yodel|DPD|Purolator|Australia Post|Blue Dart|J.B. Hunt|Old Dominion|Eddie Stobart
  Maersk|Delta|United Airlines|Southwest|JetBlue|Alaska Airlines|British Airways|Virgin Atlantic|Ryanair|easyJet
  Aer Lingus|Qantas|Lufthansa|Emirates|Cathay Pacific|IndiGo|Thomas Cook|Fred. Olsen|Royal Caribbean|Cunard|Amtrak
  Greyhound|Addison Lee|Hertz|Avis|Alamo|Hilton|Marriott|Hyatt|Howard Johnson|Ritz-Carlton|Premier Inn|Travelodge
  Best Western|Radisson|Wyndham|Sheraton|Airbnb|Expedia|Uber|Lyft|DoorDash|Deliveroo|Instacart|Ocado|Etsy|Alexa
  Siri|Cortana|Venmo|Zelle|PayPal|Klarna|Robinhood|Spotify|Netflix|Hulu|TikTok|Snapchat|WhatsApp|Strava|Craigslist
  Angie's List|Zillow|Rightmove|Zoopla|Tinder|Hinge|Duolingo|Rosetta Stone|Khan Academy|Slack|Trello|Asana|Jira
  Jenkins|Johnson & Johnson|Procter & Gamble|Eli Lilly|Bristol Myers Squibb|Pfizer|AstraZeneca|Merck|Abbott|Baxter
  Becton Dickinson|Smith & Nephew|Kimberly-Clark|Philip Morris|Lockheed Martin|Northrop Grumman|Ernst & Young
  Grant Thornton|Deloitte|McKinsey|Booz Allen Hamilton|Oliver Wyman|Robert Half|Michael Page|Korn Ferry
  Clifford Chance|Baker McKenzie|Irwin Mitchell|Slater and Gordon|Jackson Hewitt|H&R Block|Keller Williams
  Coldwell Banker|Knight Frank|Savills|Foxtons|Ray White|Taylor Wimpey|Balfour Beatty|D.R. Horton|Toll Brothers
  William Hill|Paddy Power|Ladbrokes|David Lloyd|Jenny Craig|John Deere|Massey Ferguson|Briggs & Stratton
  Black & Decker|DeWalt|Stanley|Russell Hobbs|Morphy Richards|Hamilton Beach|George Foreman grill|Henry hoover
  Dyson|Fisher & Paykel|Miele|Bosch|Hewlett-Packard|Dell|Lenovo|Samsung Galaxy|Google Pixel|MacBook Air|Kindle
  Garmin|Bang & Olufsen|Bowers & Wilkins|Harman Kardon|Marshall|Gibson Les Paul|Fender|Steinway|Ford Fiesta
  Ford Cortina|Ford Mustang|Ford Ranger|Vauxhall Astra|Vauxhall Corsa|Austin Allegro|Morris Minor|Mini Cooper
  Aston Martin|Alfa Romeo Giulia|Renault Clio|Renault Zoe|Renault Megane|Skoda Octavia|Skoda Fabia|SEAT Leon
  Nissan Qashqai|Nissan Altima|Toyota Camry|Toyota Sienna|Toyota Tacoma|Honda Civic|Honda Jazz|Hyundai Tucson
  Hyundai Santa Fe|Kia Sorento|Kia Telluride|Chevy Malibu|Chevy Tahoe|Dodge Dakota|GMC Yukon|Jeep Cherokee
  Lincoln Navigator|Cadillac Escalade|Subaru Forester|Tesla Model Y|Mercedes-Benz|Rolls-Royce|Bentley|Lotus Elise
  Harley-Davidson|Royal Enfield|Holden Commodore|Maruti Swift|amoxicillin|ibuprofen|paracetamol|acetaminophen
  naproxen|metformin|lisinopril|ramipril|amlodipine|losartan|atorvastatin|simvastatin|bisoprolol|metoprolol
  propranolol|omeprazole|lansoprazole|famotidine|levothyroxine|gabapentin|pregabalin|amitriptyline|citalopram
  fluoxetine|mirtazapine|venlafaxine|bupropion|quetiapine|lamotrigine|diazepam|warfarin|apixaban|clopidogrel
  furosemide|prednisone|salbutamol|montelukast|cetirizine|doxycycline|azithromycin|tramadol|codeine|methotrexate
  tamsulosin|allopurinol|Xarelto|Jardiance|Januvia|Farxiga|Ozempic|Wegovy|Mounjaro|Trulicity|Lantus|Humira|Enbrel
  Stelara|Skyrizi|Dupixent|Keytruda|Lipitor|Crestor|Plavix|Entresto|Synthroid|Zoloft|Prozac|Lexapro|Cymbalta
  Wellbutrin|Abilify|Seroquel|Xanax|Ambien|Adderall|Vyvanse|Concerta|Ritalin|Lyrica|Keppra|Allegra|Claritin|Zyrtec
  Benadryl|Tylenol|Advil|Aleve|Nurofen|Calpol|Gaviscon|Yasmin|Yaz|Mirena|Kyleena|Camila|Cerazette|Ventolin
  Symbicort|Spiriva|Nexium|Rennie|Lemsip|Beechams|St John's wort|Epsom salts|beef Wellington|Caesar salad
  Cobb salad|Waldorf salad|peach Melba|pavlova|Victoria sponge|Eton mess|bananas Foster|oysters Rockefeller
  steak Diane|crêpes Suzette|fettuccine Alfredo|chicken Kiev|General Tso's chicken|sloppy joe|Reuben sandwich
  Monte Cristo|Philly cheesesteak|Buffalo wings|baked Alaska|Boston cream pie|apple Charlotte|Sally Lunn
  Bakewell tart|Eccles cake|Chelsea bun|Battenberg|Lancashire hotpot|Cullen skink|Granny Smith|Pink Lady
  Maris Piper|King Edward potatoes|Monterey Jack|Colby|Stilton|Red Leicester|Brie|madeleines|Margherita pizza
  quiche Lorraine|rogan josh|tikka masala|lamingtons|Bloody Mary|Tom Collins|Shirley Temple|Arnold Palmer|Rob Roy
  Harvey Wallbanger|Brandy Alexander|Negroni|Bellini|Moscow Mule|Long Island iced tea|Pimm's|Mai Tai
  Singapore Sling|Kir Royale|Lara Croft|Nathan Drake|Arthur Morgan|John Marston|Max Payne|Alan Wake|Gordon Freeman
  Jill Valentine|Leon Kennedy|Cloud Strife|Tifa Lockhart|Geralt of Rivia|Commander Shepard|Samus Aran|Tom Nook
  Mario Kart|Luigi's Mansion|Zelda|Kirby|Donkey Kong|Pikachu|Ash Ketchum|Minecraft|Fortnite|Roblox|Elden Ring
  Baldur's Gate|Stardew Valley|Silent Hill|Madden|Forrest Gump|John Wick|Jerry Maguire|Mary Poppins|Billy Elliot
  Donnie Darko|Annie Hall|Jackie Brown|Indiana Jones|Harry Potter|James Bond|Jason Bourne|Bridget Jones's Diary
  Ferris Bueller's Day Off|Good Will Hunting|Notting Hill|Mulholland Drive|Sunset Boulevard|Coronation Street
  Sesame Street|Downton Abbey|Grey's Anatomy|Ted Lasso|Peppa Pig|Doctor Who|Jane Eyre|Oliver Twist|Sherlock Holmes
  Moana|Barbie
places: |
  Charlotte|Austin|Victoria station|St Thomas' Hospital|M25|Logan airport|Madison|Jackson|Lincoln|Houston|Dallas
  Denver|Phoenix|Savannah|Augusta|Helena|Eugene|Tyler|Irving|Gary|Norman|Aurora|Alexandria|Elizabeth|Orlando
  Raleigh|Cleveland|Montgomery|Lawrence|Henderson|Chandler|Gilbert|Scottsdale|Ann Arbor|Santa Barbara|Santa Monica
  Santa Clara|San Jose|San Diego|San Antonio|St. Louis|St. Paul|Fort Wayne|Fort Collins|Fort Myers|New York
  Los Angeles|Chicago|Boston|Seattle|Portland|Atlanta|Miami|Nashville|Memphis|Baltimore|Pittsburgh|Detroit
  Milwaukee|Minneapolis|Virginia|Georgia|North Carolina|South Dakota|Montana|Indiana|Maryland|Washington|Cheyenne
  Casper|Boise|Omaha|Tulsa|Albuquerque|Salt Lake City|Brooklyn|Queens|Harlem|the Bronx|Beverly Hills|Palo Alto
  Berkeley|Pasadena|Bethesda|Arlington|Hoboken|Chapel Hill|Myrtle Beach|Martha's Vineyard|Cape Cod|Orange County
  Cook County|Marin County|Fairfax County|Prince George's County|Jefferson County|Douglas County|King County
  Miami-Dade|Westchester|Kent|Essex|Surrey|Devon|Cornwall|Norfolk|Dorset|Cumbria|North Yorkshire|County Durham|Fife
  Powys|County Clare|County Kerry|Tyrone|London|Manchester|Birmingham|Leeds|Liverpool|Sheffield|Bristol|Newcastle
  Nottingham|Leicester|Bradford|Preston|Chester|Carlisle|Derby|Reading|Bath|York|Hull|Brighton|Milton Keynes
  St Albans|St Ives|St Helens|Bury St Edmunds|Tunbridge Wells|King's Lynn|Stratford-upon-Avon|Leighton Buzzard
  Melton Mowbray|Beverley|Dudley|Crawley|Barry|Whitby|Edinburgh|Glasgow|Aberdeen|Stirling|Fort William|St Andrews
  Cardiff|Swansea|Belfast|Derry|Dublin|Cork|Galway|Limerick|Isle of Skye|Chelsea|Camden|Hackney|Islington
  Kensington|Brixton|Clapham|Richmond|Wimbledon|Greenwich|Shepherd's Bush|St John's Wood|Canary Wharf|Covent Garden
  Tower Hamlets|Sydney|Melbourne|Adelaide|Darwin|Perth|Brisbane|Hobart|Canberra|Alice Springs|Byron Bay|Auckland
  Wellington|Nelson|Hamilton|Christchurch|Toronto|Vancouver|Montreal|Calgary|Regina|Ottawa|Alberta
  Prince Edward Island|Mumbai|Delhi|Bengaluru|Chennai|Hyderabad|Pune|Kolkata|Paris|Florence|Milan|Siena|Sofia
  Vienna|Geneva|Nancy|Valencia|Lisbon|Berlin|Amsterdam|Prague|Athens|Istanbul|Dubai|Cairo|Lagos|Nairobi|Cape Town
  Port Elizabeth|Singapore|Bangkok|Tokyo|Seoul|Ho Chi Minh City|Santiago|Lima|São Paulo|Mexico City|Heathrow
  Gatwick|Stansted|Luton airport|John Lennon Airport|George Best Airport|JFK|LaGuardia|O'Hare|Dulles
  Reagan National|John Wayne Airport|Hartsfield-Jackson|LAX|Newark Liberty|Harry Reid International|Love Field
  Toronto Pearson|Charles de Gaulle|Schiphol|Changi|Kingsford Smith|Indira Gandhi International|Shannon Airport
  Sea-Tac|Paddington|Waterloo|Euston|King's Cross|St Pancras|Liverpool Street station|Charing Cross|Marylebone
  Baker Street station|Clapham Junction|Manchester Piccadilly|Birmingham New Street|Bristol Temple Meads
  Edinburgh Waverley|Lime Street station|Penn Station|Grand Central|Union Station|30th Street Station
  Flinders Street Station|M1|M4|M6|M62|A303|A14|North Circular|I-95|I-405|Interstate 80|Route 66|Highway 101
  Pacific Coast Highway|New Jersey Turnpike|Garden State Parkway|Dan Ryan Expressway|FDR Drive|Blue Ridge Parkway
  Hume Highway|Bruce Highway|Great Ocean Road|George Washington Bridge|Golden Gate Bridge|Lincoln Tunnel
  Dartford Crossing|Blackwall Tunnel|Tower Bridge|Severn Bridge|Spaghetti Junction|Guy's Hospital
  Great Ormond Street Hospital|John Radcliffe Hospital|Addenbrooke's|Royal Marsden|Queen Elizabeth Hospital
  St James's Hospital|James Cook University Hospital|Moorfields|Alder Hey|Royal Free|King's College Hospital
  Mayo Clinic|Cleveland Clinic|Johns Hopkins|Mount Sinai|Cedars-Sinai|Mass General|Brigham and Women's|MD Anderson
  Sloan Kettering|St. Jude|Walter Reed|Henry Ford Hospital|Beth Israel|Dana-Farber|NYU Langone
  Royal Prince Alfred Hospital|The Alfred|Apollo Hospital|Harvard|Yale|Princeton|Stanford|Cornell|Duke
  Brown University|Rice University|Emory|Vanderbilt|Carnegie Mellon|George Mason University
  James Madison University|Brigham Young University|William & Mary|Sarah Lawrence College|Notre Dame|Penn State
  UCLA|Purdue|Rutgers|Oxford|Cambridge|Imperial College|Queen Mary University|Heriot-Watt|Oxford Brookes
  Trinity College Dublin|McGill|Monash|Mall of America|King of Prussia Mall|Tysons Corner|South Coast Plaza
  Lenox Square|Westfield Stratford|Trafford Centre|Bluewater|Meadowhall|Bullring|Brent Cross|Bicester Village
  Eaton Centre|Chadstone|Cribbs Causeway|Barclays Camden branch|Lloyds High Street branch|NatWest Leeds city centre
  HSBC Canary Wharf|Chase Midtown branch|Wells Fargo downtown branch|Santander Croydon branch
  Halifax Oxford Street branch|TD Bank Cherry Hill|Citibank Union Square|SBI Connaught Place branch
  Westpac Parramatta branch|Nationwide Swindon branch|Bank of America Back Bay|RBC Bay Street branch|Central Park
  Times Square|Madison Square Garden|Carnegie Hall|Rockefeller Center|Ellis Island|Lincoln Memorial|Mount Vernon
  Mount Rushmore|Grand Canyon|Yosemite|Yellowstone|Joshua Tree|Bryce Canyon|Jackson Hole|Lake Tahoe|Lake Louise
  Niagara Falls|Fenway Park|Wrigley Field|Pike Place Market|Pier 39|Kennedy Space Center|Hoover Dam|Pearl Harbor
  Hyde Park|Regent's Park|Trafalgar Square|Buckingham Palace|Big Ben|Royal Albert Hall|Tate Modern|Madame Tussauds
  Kew Gardens|St Paul's Cathedral|Hampton Court|Stonehenge|Hadrian's Wall|Ben Nevis|Loch Lomond|Arthur's Seat
  Lake District|Alton Towers|Old Trafford|Stamford Bridge|Wembley|Anfield|Giant's Causeway|Bondi Beach|Uluru
  Taj Mahal|Eiffel Tower|the Louvre|Sagrada Família|Anne Frank House|Machu Picchu|Victoria Falls|Table Mountain
  Borough Market|Robin Hood's Bay
