BEGIN TRANSACTION;
CREATE TABLE challenges (
	id INTEGER NOT NULL,
	server_id BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	message_id BIGINT NOT NULL,
	open_to_all BOOLEAN NOT NULL,
	private BOOLEAN NOT NULL,
	pinged BOOLEAN NOT NULL,
	settled BOOLEAN NOT NULL,
	announced BOOLEAN NOT NULL,
	host_id BIGINT,
	rival_id BIGINT,
	outcome TEXT,
	pairing TEXT, excluded_from_records BOOLEAN DEFAULT 0 NOT NULL, host_name TEXT, rival_name TEXT, bot_is_member BOOLEAN DEFAULT 1 NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "challenges" VALUES(3,9,0,0,0,0,0,0,0,7,6,NULL,'6 7',0,NULL,NULL,1);
CREATE TABLE champions (
	server_id BIGINT NOT NULL,
	player_id BIGINT NOT NULL,
	week DATE NOT NULL,
	points INTEGER NOT NULL,
	PRIMARY KEY (server_id, week, player_id)
);
INSERT INTO "champions" VALUES(9,7,'2026-12-21',85);
CREATE TABLE contests (
	id INTEGER NOT NULL,
	kind TEXT NOT NULL,
	variant TEXT NOT NULL,
	deck TEXT NOT NULL,
	best TEXT NOT NULL,
	day DATE NOT NULL,
	closes_at BIGINT NOT NULL,
	grade TEXT, rating INTEGER,
	PRIMARY KEY (id)
);
INSERT INTO "contests" VALUES(3,'challenge','three-pass','Js Tc Qh Td 3c Kh 7d Qc Th 6c 4h Ks 5s 3d Jd 8s 9s 9d 2s As Kc Qs 7h 8d Kd Ah 9h Jc 8h 4c 6d 2d 5d 6s Ac 2h 4s 2c 7s 7c Ad Qd 3s 5h 3h 6h 8c 4d 5c Ts Jh 9c','exact 24,d,d,26+29,d,22+30,d,d,d,d,21+34,d,d,d,d,d,d,d,25+41,18+27,20,d,d,23+43,d,d,d,d,16+47,d,15+48,10+17,11,12+46,7+19,6+45,3+13,8+44,d,4+49,1+42,d,d,r,d,d,d,d,d,14+35,d,d,d,9+38,5,d,d,2+40,d,d,r,d,d,0+31','2027-01-03',1799065800,'hard',NULL);
INSERT INTO "contests" VALUES(739984,'daily','three-pass','Js Tc Qh Td 3c Kh 7d Qc Th 6c 4h Ks 5s 3d Jd 8s 9s 9d 2s As Kc Qs 7h 8d Kd Ah 9h Jc 8h 4c 6d 2d 5d 6s Ac 2h 4s 2c 7s 7c Ad Qd 3s 5h 3h 6h 8c 4d 5c Ts Jh 9c','exact 24,d,d,26+29,d,22+30,d,d,d,d,21+34,d,d,d,d,d,d,d,25+41,18+27,20,d,d,23+43,d,d,d,d,16+47,d,15+48,10+17,11,12+46,7+19,6+45,3+13,8+44,d,4+49,1+42,d,d,r,d,d,d,d,d,14+35,d,d,d,9+38,5,d,d,2+40,d,d,r,d,d,0+31','2027-01-03',1799024400,'hard',NULL);
CREATE TABLE games (
	id INTEGER NOT NULL,
	player_id BIGINT NOT NULL,
	server_id BIGINT NOT NULL,
	kind TEXT NOT NULL,
	variant TEXT NOT NULL,
	day DATE NOT NULL,
	proven BOOLEAN NOT NULL,
	earns_points BOOLEAN NOT NULL,
	streak INTEGER NOT NULL,
	origin_id BIGINT,
	version INTEGER NOT NULL,
	last_tap BIGINT NOT NULL,
	channel_id BIGINT NOT NULL,
	message_id BIGINT NOT NULL,
	private BOOLEAN NOT NULL,
	won BOOLEAN,
	clean BOOLEAN,
	moves INTEGER,
	deck TEXT NOT NULL,
	best TEXT,
	log TEXT NOT NULL, points INTEGER, cleared INTEGER, grade TEXT, chose_private BOOLEAN, review TEXT, teaches BOOLEAN DEFAULT 0 NOT NULL, deal_rating INTEGER, rated TEXT, rating_before INTEGER, rating_after INTEGER, rating_number INTEGER, difficulty TEXT,
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES(1,7,9,'daily','three-pass','2027-01-03',1,1,1,739984,1,159,0,0,0,1,1,64,'Js Tc Qh Td 3c Kh 7d Qc Th 6c 4h Ks 5s 3d Jd 8s 9s 9d 2s As Kc Qs 7h 8d Kd Ah 9h Jc 8h 4c 6d 2d 5d 6s Ac 2h 4s 2c 7s 7c Ad Qd 3s 5h 3h 6h 8c 4d 5c Ts Jh 9c','exact 24,d,d,26+29,d,22+30,d,d,d,d,21+34,d,d,d,d,d,d,d,25+41,18+27,20,d,d,23+43,d,d,d,d,16+47,d,15+48,10+17,11,12+46,7+19,6+45,3+13,8+44,d,4+49,1+42,d,d,r,d,d,d,d,d,14+35,d,d,d,9+38,5,d,d,2+40,d,d,r,d,d,0+31',' 64:d 65:d 66:26+29 67:d 68:22+30 69:d 6a:d 6b:d 6c:d 6d:21+34 6e:d 6f:d 70:d 71:d 72:d 73:d 74:d 75:25+41 76:18+27 77:d 78:d 79:23+43 7a:d 7b:d 7c:d 7d:d 7e:16+47 7f:d 80:15+48 81:10+17 82:12+46 83:7+19 84:6+45 85:3+13 86:8+44 87:d 88:4+49 89:1+42 8a:d 8b:d 8c:r 8d:d 8e:d 8f:d 90:d 91:d 92:14+35 93:d 94:d 95:d 96:9+38 97:d 98:d 99:2+40 9a:d 9b:d 9c:r 9d:d 9e:d 9f:0+31',100,NULL,NULL,NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(2,7,9,'ranked','half-open','2027-01-03',1,1,0,NULL,2,203,0,0,0,NULL,0,3,'3h Kc 7s 3s Kh 8c 6c Jh 2c Js 8h Ac 5c Th 8d 2d Ks 4h 9h 6s As Qc 4s 5d 3d Jc 9d 2h Qs Jd 4c 5s Tc 9s 7c 2s 6d 9c 8s Ad Qh Td 5h 7d Kd 6h 7h 4d 3c Ah Ts Qd','exact 22+26,16,11+21,7+27,4,1,15+25,10+23,17+18,13+24,8+9,2+19,d,20+28,d,d,d,14+31,d,3+32,d,d,6+34,d,d,d,d,d,d,d,0+41,5+12',' c8:d,d c9:undo ca:hint= cb:22+26',NULL,NULL,'easy',NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,'easy');
INSERT INTO "games" VALUES(4,6,9,'challenge','three-pass','2027-01-03',1,0,0,3,1,4,0,0,0,0,0,1,'Js Tc Qh Td 3c Kh 7d Qc Th 6c 4h Ks 5s 3d Jd 8s 9s 9d 2s As Kc Qs 7h 8d Kd Ah 9h Jc 8h 4c 6d 2d 5d 6s Ac 2h 4s 2c 7s 7c Ad Qd 3s 5h 3h 6h 8c 4d 5c Ts Jh 9c','exact 24,d,d,26+29,d,22+30,d,d,d,d,21+34,d,d,d,d,d,d,d,25+41,18+27,20,d,d,23+43,d,d,d,d,16+47,d,15+48,10+17,11,12+46,7+19,6+45,3+13,8+44,d,4+49,1+42,d,d,r,d,d,d,d,d,14+35,d,d,d,9+38,5,d,d,2+40,d,d,r,d,d,0+31','',0,1,'hard',NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(5,6,9,'ranked','three-pass','2027-01-03',1,1,0,NULL,1,5,0,0,0,0,0,1,'Js Tc Qh Td 3c Kh 7d Qc Th 6c 4h Ks 5s 3d Jd 8s 9s 9d 2s As Kc Qs 7h 8d Kd Ah 9h Jc 8h 4c 6d 2d 5d 6s Ac 2h 4s 2c 7s 7c Ad Qd 3s 5h 3h 6h 8c 4d 5c Ts Jh 9c','exact 24,d,d,26+29,d,22+30,d,d,d,d,21+34,d,d,d,d,d,d,d,25+41,18+27,20,d,d,23+43,d,d,d,d,16+47,d,15+48,10+17,11,12+46,7+19,6+45,3+13,8+44,d,4+49,1+42,d,d,r,d,d,d,d,d,14+35,d,d,d,9+38,5,d,d,2+40,d,d,r,d,d,0+31','',1,1,'hard',NULL,NULL,0,NULL,NULL,NULL,NULL,NULL,'hard');
CREATE TABLE guild_deletions (
	id INTEGER NOT NULL,
	last_daily_game_id BIGINT NOT NULL,
	last_daily_day DATE NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE members (
	player_id BIGINT NOT NULL,
	server_id BIGINT NOT NULL,
	name TEXT NOT NULL, played_on DATE,
	PRIMARY KEY (player_id, server_id)
)
 WITHOUT ROWID

;
INSERT INTO "members" VALUES(6,9,'Ben','2027-01-03');
INSERT INTO "members" VALUES(7,9,'Ada','2027-01-03');
CREATE TABLE players (
	id INTEGER NOT NULL,
	theme TEXT,
	four_colour BOOLEAN NOT NULL,
	high_contrast BOOLEAN NOT NULL,
	quick_pairs BOOLEAN NOT NULL,
	private_boards BOOLEAN NOT NULL,
	text_board BOOLEAN NOT NULL,
	hidden BOOLEAN NOT NULL,
	newcomer BOOLEAN NOT NULL,
	language TEXT, challenge_pings BOOLEAN DEFAULT 1 NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "players" VALUES(7,'desert',0,0,1,0,0,0,0,NULL,1);
CREATE TABLE puzzles (
	id INTEGER NOT NULL,
	deck TEXT NOT NULL,
	value DOUBLE NOT NULL,
	deviation DOUBLE NOT NULL,
	games INTEGER NOT NULL,
	PRIMARY KEY (id)
);
CREATE TABLE pyramid_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT pyramid_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "pyramid_version" VALUES('5');
CREATE TABLE ratings (
	player_id BIGINT NOT NULL,
	kind TEXT NOT NULL,
	value DOUBLE NOT NULL,
	deviation DOUBLE NOT NULL,
	games INTEGER NOT NULL,
	PRIMARY KEY (player_id, kind)
)
 WITHOUT ROWID

;
CREATE TABLE ready_deals (
	kind TEXT NOT NULL,
	deck TEXT NOT NULL,
	best TEXT NOT NULL, rating INTEGER,
	PRIMARY KEY (kind, deck)
);
INSERT INTO "ready_deals" VALUES('half-open/easy','3h Kc 7s 3s Kh 8c 6c Jh 2c Js 8h Ac 5c Th 8d 2d Ks 4h 9h 6s As Qc 4s 5d 3d Jc 9d 2h Qs Jd 4c 5s Tc 9s 7c 2s 6d 9c 8s Ad Qh Td 5h 7d Kd 6h 7h 4d 3c Ah Ts Qd','exact 22+26,16,11+21,7+27,4,1,15+25,10+23,17+18,13+24,8+9,2+19,d,20+28,d,d,d,14+31,d,3+32,d,d,6+34,d,d,d,d,d,d,d,0+41,5+12',NULL);
CREATE TABLE removals (
	server_id BIGINT NOT NULL,
	player_id BIGINT NOT NULL,
	PRIMARY KEY (server_id, player_id)
);
INSERT INTO "removals" VALUES(9,8);
CREATE TABLE results (
	server_id BIGINT NOT NULL,
	player_id BIGINT NOT NULL,
	game_id BIGINT NOT NULL,
	season INTEGER,
	day DATE NOT NULL,
	variant TEXT NOT NULL,
	daily BOOLEAN NOT NULL,
	points INTEGER,
	won BOOLEAN,
	clean BOOLEAN,
	moves INTEGER,
	grade TEXT,
	PRIMARY KEY (server_id, player_id, game_id),
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "results" VALUES(9,6,5,0,'2027-01-03','three-pass',0,1,0,0,1,'hard');
INSERT INTO "results" VALUES(9,7,1,0,'2027-01-03','three-pass',1,100,1,1,64,NULL);
CREATE TABLE role_holders (
	server_id BIGINT NOT NULL,
	role_id BIGINT NOT NULL,
	player_id BIGINT NOT NULL,
	PRIMARY KEY (server_id, role_id, player_id)
);
INSERT INTO "role_holders" VALUES(9,11,7);
CREATE TABLE scoreboards (
	server_id BIGINT NOT NULL,
	day DATE NOT NULL,
	channel_id BIGINT NOT NULL,
	claimed_at BIGINT NOT NULL,
	first_champion_week DATE NOT NULL,
	message_id BIGINT,
	checksum BIGINT,
	result_count INTEGER,
	checked_on DATE,
	PRIMARY KEY (server_id, day)
);
CREATE TABLE servers (
	id INTEGER NOT NULL,
	recap_channel_id BIGINT,
	recap_day DATE,
	recap_claimed_at BIGINT, public_channels TEXT, variant TEXT, grade TEXT, language TEXT, locale TEXT, trouble TEXT, ping_role_id BIGINT, champion_role_id BIGINT, trouble_day DATE, crowned_week DATE, recap_hour INTEGER DEFAULT '1' NOT NULL, seasons TEXT, checked_on DATE, used_on DATE, scoreboard_disabled BOOLEAN DEFAULT 0 NOT NULL,
	PRIMARY KEY (id)
);
INSERT INTO "servers" VALUES(9,5,'2027-01-03',NULL,'5 12','three-pass','hard',NULL,NULL,'role-gone',NULL,NULL,'2027-01-04','2026-12-21',8,NULL,NULL,'2027-01-04',0);
CREATE TABLE "used_tries" (
	day DATE NOT NULL,
	player_id BIGINT NOT NULL,
	subject_id BIGINT NOT NULL,
	games INTEGER NOT NULL,
	PRIMARY KEY (day, player_id, subject_id)
);
INSERT INTO "used_tries" VALUES('2027-01-03',8,739984,1);
CREATE INDEX games_of_player ON games (player_id, day);
CREATE INDEX games_without_par ON games (id) WHERE best IS NULL AND won IS NOT NULL;
CREATE UNIQUE INDEX one_daily_attempt ON games (player_id, day) WHERE kind = 'daily';
CREATE INDEX daily_results ON results (server_id, daily, day, won);
CREATE INDEX results_of_game ON results (game_id);
CREATE UNIQUE INDEX one_challenge_attempt ON games (origin_id, player_id) WHERE kind = 'challenge';
CREATE INDEX running_games ON games (player_id) WHERE won IS NULL;
CREATE INDEX newest_running_games ON games (id) WHERE won IS NULL;
CREATE INDEX running_attempts ON games (origin_id) WHERE won IS NULL AND kind IN ('daily', 'challenge');
CREATE INDEX games_of_deal ON games (origin_id, player_id) WHERE origin_id IS NOT NULL;
CREATE INDEX members_of_server ON members (server_id, played_on);
CREATE INDEX crowns_of_player ON champions (player_id);
CREATE INDEX open_contests ON contests (closes_at);
CREATE INDEX challenges_of_host ON challenges (host_id);
CREATE INDEX challenges_of_rival ON challenges (rival_id);
CREATE INDEX challenges_to_announce ON challenges (announced);
CREATE UNIQUE INDEX one_open_challenge ON challenges (server_id, pairing);
CREATE UNIQUE INDEX one_running_game ON games (player_id, server_id, kind)
        WHERE won IS NULL AND rated IS NULL AND kind IN ('ranked', 'practice')
    ;
CREATE UNIQUE INDEX one_rated_game ON games (player_id, rated) WHERE won IS NULL AND rated IS NOT NULL
    ;
CREATE INDEX rated_games ON games (player_id, rated, day) WHERE rating_number IS NOT NULL;
CREATE INDEX puzzles_by_rating ON puzzles (value);
CREATE INDEX adaptive_games ON games (player_id, variant, id) WHERE kind = 'ranked' AND difficulty IS NULL AND grade IS NOT NULL AND won IS NOT NULL;
COMMIT;
