BEGIN TRANSACTION;
CREATE TABLE challenges (
	id INTEGER NOT NULL, 
	server_id BIGINT NOT NULL, 
	host_id BIGINT, 
	rival_id BIGINT, 
	open_to_all BOOLEAN NOT NULL, 
	channel_id BIGINT NOT NULL, 
	message_id BIGINT NOT NULL, 
	private BOOLEAN NOT NULL, 
	pinged BOOLEAN NOT NULL, 
	settled BOOLEAN NOT NULL, 
	outcome TEXT, 
	announced BOOLEAN NOT NULL, 
	pairing TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "challenges" VALUES(1589653166150910261,4503599627370496,1589653145376522307,1589653145376522312,0,1589653132168659003,1589653166327071030,0,1,1,'tie',1,NULL);
INSERT INTO "challenges" VALUES(1589653167254012227,4503599627370496,1589653145376522312,NULL,1,1589653132168659003,1589653167304343876,0,0,0,NULL,0,'1589653145376522312');
CREATE TABLE champions (
	server_id BIGINT NOT NULL, 
	week DATE NOT NULL, 
	player_id BIGINT NOT NULL, 
	points INTEGER NOT NULL, 
	PRIMARY KEY (server_id, week, player_id)
);
CREATE TABLE contests (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	day DATE NOT NULL, 
	closes_at BIGINT NOT NULL, 
	variant TEXT NOT NULL, 
	grade TEXT, 
	deck TEXT NOT NULL, 
	best TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "contests" VALUES(739985,'daily','2027-01-04',1799110800,'three-pass','easy','9d 5h 5c Qh 8d 8h 7d 6c 2h Td 9c 9h 4d 7s Jd 3d Ac Ah Qs 6d 3s 6h Ks 9s Jc Jh 7c 3c 7h 3h Qc 2d Js 8c Kc As Kd 4h 2c 4s Ts Tc 8s 6s 4c Qd 2s 5s Ad Th Kh 5d','exact 22,21+26,d,d,d,d,25+31,d,d,d,34,d,d,36,d,23+37,d,24+38,17+18,d,d,27+40,d,15+41,d,d,d,d,16+45,11+12,10+44,6+19,7+13,d,d,d,3+48,d,20+49,8+14,4+47,d,50,d,r,d,d,9+29,1+5,d,d,d,2+33,d,d,0+39');
INSERT INTO "contests" VALUES(739986,'daily','2027-01-05',1799197200,'three-pass','easy','Tc 2d Jh 3s 4h Qh Ks 2h 5d 3c 5s 6s Ac As 4s 3h Ad Kd 2s Jc 5c Js 6c 7c 6d 9c 8d Qd 8h 7h 5h Kc Td 6h 7s 3d 8s Th Kh Qs 4d 9s 9d 4c Ah 9h Jd 2c Qc Ts 8c 7d','exact 23+24,17,d,d,22+29,16+27,d,26+30,d,31,d,d,d,11+34,d,d,20+36,d,d,38,d,d,25+40,18+19,13+39,d,14+41,9+37,d,d,d,d,d,d,21+47,d,12+48,7+46,d,15+49,d,8+50,4+45,5+44,d,r,d,10+28,6,d,3+32,1+2,d,d,0+35');
INSERT INTO "contests" VALUES(1589653166150910261,'challenge','2027-01-04',1799073249,'half-open','easy','8s 3c Qs Qd Kh Th 6s 5s 6c 2c 4d Ad Qh 7d 7s 2h 3h Tc 2d 6d 3d 6h Kd Ac Jc Jh Ah 4h 9h 2s 3s Js 4c As 5h Td Ts Jd 8c Kc 7h 8d Ks 5d 4s 9s 7c Qc 8h 9c 9d 5c','exact 22,15+25,18+24,12+26,8+13,4,2+23,16+17,5+20,0+7,3+11,d,27+28,d,d,d,9+31,d,d,d,d,1+35,d,d,d,d,d,21+40,d,d,d,d,d,10+45,d,19+46,6+14');
INSERT INTO "contests" VALUES(1589653167254012227,'challenge','2027-01-04',1799161200,'half-open','easy','Jd 6h 5h 3h 2c 6c 7h Ks 9d 8s 7d 3s 4h 5d 9c Qs 5c Ah 4d Jh 3c 2d 9s 4c 8d Ad 2h Ac 8h Kc Ts 6d Js Th 2s 8c 4s 7s Qh 7c Jc 9h As Kh Td 5s Tc 6s 3d Kd Qc Qd','exact 22+23,15+25,19+26,13+24,8+18,5+10,2+9,0+4,1+6,12+14,7,d,16+28,d,d,20+30,d,d,21+32,d,11+33,d,d,d,d,d,27+38,d,d,d,d,d,d,3+44,d,d,d,d,d,d,17+50');
CREATE TABLE daily_markers (
	day DATE NOT NULL, 
	player_id BIGINT NOT NULL, 
	subject_id BIGINT NOT NULL, 
	games INTEGER NOT NULL, 
	PRIMARY KEY (day, player_id, subject_id)
);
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
	score INTEGER, 
	points INTEGER, 
	deck TEXT NOT NULL, 
	best TEXT, 
	log TEXT NOT NULL, 
	grade TEXT, 
	cleared INTEGER, 
	bonus INTEGER, 
	pace INTEGER, 
	teaches BOOLEAN DEFAULT 0 NOT NULL, 
	chose_private BOOLEAN, 
	review TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES(1589653145376522316,1589653145376522306,4503599627370496,'daily','three-pass','2027-01-04',1,1,1,739985,53,1589653159310000329,1589653132168659003,1589653145485574221,1,1,1,56,100,30,'9d 5h 5c Qh 8d 8h 7d 6c 2h Td 9c 9h 4d 7s Jd 3d Ac Ah Qs 6d 3s 6h Ks 9s Jc Jh 7c 3c 7h 3h Qc 2d Js 8c Kc As Kd 4h 2c 4s Ts Tc 8s 6s 4c Qd 2s 5s Ad Th Kh 5d','exact 22,21+26,d,d,d,d,25+31,d,d,d,34,d,d,36,d,23+37,d,24+38,17+18,d,d,27+40,d,15+41,d,d,d,d,16+45,11+12,10+44,6+19,7+13,d,d,d,3+48,d,20+49,8+14,4+47,d,50,d,r,d,d,9+29,1+5,d,d,d,2+33,d,d,0+39',' 160f951ea7400050:21+26 160f951ebd000052:d 160f951ec5000054:d 160f951ed2800056:d 160f951ed8000058:d 160f951ee580005b:25+31 160f951eef40005d:d 160f951ef600005f:d 160f951f04800061:d 160f951f11000063:d 160f951f19000065:d 160f951f1e800067:d 160f951f25c0006a:23+37 160f951f2b00006c:d 160f951f33c0006f:24+38 160f951f3c000072:17+18 160f951f40c00074:d 160f951f45000076:d 160f951f49c00079:27+40 160f951f4e00007b:d 160f951f5100007e:15+41 160f951f58000080:d 160f951f5ac00082:d 160f951f60000084:d 160f951f61800086:d 160f951f68c00089:16+45 160f951f6f80008c:11+12 160f951f78c0008f:10+44 160f951f81000092:6+19 160f951f88c00095:7+13 160f951f8ec00097:d 160f951f96000099:d 160f951f9980009b:d 160f951fa1c0009e:3+48 160f951fa80000a0:d 160f951faec000a3:20+49 160f951fb6c000a6:8+14 160f951fbbc000a9:4+47 160f951fbe8000ab:d 160f951fc34000ad:d 160f951fca4000af:r 160f951fd80000b1:d 160f951fde8000b3:d 160f951fec0000b6:9+29 160f951ffac000b9:1+5 160f9520030000bb:d 160f9520090000bd:d 160f9520104000bf:d 160f9520280000c2:2+33 160f9520300000c4:d 160f9520390000c6:d 160f952044c000c9:0+39','easy',28,4,6,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653159595213003,1589653145376522306,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,41,1589653165056196909,1589653132168659003,1589653160400519372,0,1,1,40,100,30,'8d 9c 5h 3c Js 5d Jc Qh Ac Tc 9h 7h Td 9d 2d 4h 8s 9s As 3h 6h 4d 7s 3d 4c Qs 7d 7c Th Kd 6d Jd 4s Kc Ad Qd 2h Ks 5s Ah 2c 8h 5c Jh 6s 3s 2s 8c Ts Kh 6c Qc','exact d,23+28,17+24,18+25,13+21,9+19,5+16,10+15,6+14,d,d,27+30,11+20,7+8,3+12,d,d,1+32,d,d,d,d,4+36,d,d,d,d,d,d,d,d,26+44,d,d,d,d,d,d,22+50,0+2',' 160f9520868000ce:d 160f952097c000d1:23+28 160f9520afc000d4:17+24 160f9520bf0000d7:18+25 160f9520c90000da:13+21 160f9520d9c000dd:9+19 160f9520e2c000e0:5+16 160f9520ecc000e3:10+15 160f9520f90000e6:6+14 160f9521034000e8:d 160f95210b0000ea:d 160f952113c000ed:27+30 160f952129c000f0:11+20 160f95213bc000f3:7+8 160f952146c000f6:3+12 160f95214d0000f8:d 160f9521540000fa:d 160f95215ac000fd:1+32 160f95215cc000ff:d 160f952160000101:d 160f952163c00103:d 160f952167000105:d 160f95216c800108:4+36 160f95216ec0010a:d 160f95217240010c:d 160f95217580010e:d 160f95217bc00110:d 160f952181400112:d 160f952183800114:d 160f952185800116:d 160f952187800118:d 160f95218bc0011b:26+44 160f95218d00011d:d 160f95218e40011f:d 160f952190c00121:d 160f952192800123:d 160f952194800125:d 160f952196800127:d 160f95219940012a:22+50 160f95219b40012d:0+2','easy',28,4,6,0,NULL,'[[true,[["draw",[]],["remove",[23,28]],["remove",[17,24]],["remove",[18,25]],["remove",[13,21]],["remove",[9,19]],["remove",[5,16]],["remove",[10,15]],["remove",[6,14]],["draw",[]],["draw",[]],["remove",[27,30]],["remove",[11,20]],["remove",[7,8]],["remove",[3,12]],["draw",[]],["draw",[]],["remove",[1,32]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[4,36]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[26,44]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[22,50]],["remove",[0,2]]],true],true,null,1,[0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,0.99,1.0],[[1,1,"routine",0.0,null],[2,2,"routine",0.0,null],[3,3,"routine",0.0,null],[4,4,"routine",0.0,null],[5,5,"routine",0.0,null],[6,6,"routine",0.0,null],[7,7,"routine",0.0,null],[8,8,"routine",0.0,null],[9,9,"routine",0.0,null],[10,10,"routine",0.0,null],[11,11,"routine",0.0,null],[12,12,"routine",0.0,null],[13,13,"routine",0.0,null],[14,14,"routine",0.0,null],[15,15,"routine",0.0,null],[16,16,"routine",0.0,null],[17,17,"routine",0.0,null],[18,18,"routine",0.0,null],[19,19,"routine",0.0,null],[20,20,"routine",0.0,null],[21,21,"routine",0.0,null],[22,22,"routine",0.0,null],[23,23,"routine",0.0,null],[24,24,"routine",0.0,null],[25,25,"routine",0.0,null],[26,26,"routine",0.0,null],[27,27,"routine",0.0,null],[28,28,"routine",0.0,null],[29,29,"routine",0.0,null],[30,30,"routine",0.0,null],[31,31,"routine",0.0,null],[32,32,"routine",0.0,null],[33,33,"routine",0.0,null],[34,34,"routine",0.0,null],[35,35,"routine",0.0,null],[36,36,"routine",0.0,null],[37,37,"routine",0.0,null],[38,38,"routine",0.0,null],[39,39,"routine",0.0,null],[40,40,"routine",0.0,null]],null,[],[true,44,28],true]');
INSERT INTO "games" VALUES(1589653166327071031,1589653145376522307,4503599627370496,'challenge','half-open','2027-01-04',1,0,0,1589653166150910261,3,1589653166327071031,1589653132168659003,1589653166473871672,1,0,0,0,0,0,'8s 3c Qs Qd Kh Th 6s 5s 6c 2c 4d Ad Qh 7d 7s 2h 3h Tc 2d 6d 3d 6h Kd Ac Jc Jh Ah 4h 9h 2s 3s Js 4c As 5h Td Ts Jd 8c Kc 7h 8d Ks 5d 4s 9s 7c Qc 8h 9c 9d 5c','exact 22,15+25,18+24,12+26,8+13,4,2+23,16+17,5+20,0+7,3+11,d,27+28,d,d,d,9+31,d,d,d,d,1+35,d,d,d,d,d,21+40,d,d,d,d,d,10+45,d,19+46,6+14','','easy',0,0,0,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653166612283709,1589653145376522312,4503599627370496,'challenge','half-open','2027-01-04',1,0,0,1589653166150910261,3,1589653166612283709,1589653132168659003,1589653166859747646,1,0,0,0,0,0,'8s 3c Qs Qd Kh Th 6s 5s 6c 2c 4d Ad Qh 7d 7s 2h 3h Tc 2d 6d 3d 6h Kd Ac Jc Jh Ah 4h 9h 2s 3s Js 4c As 5h Td Ts Jd 8c Kc 7h 8d Ks 5d 4s 9s 7c Qc 8h 9c 9d 5c','exact 22,15+25,18+24,12+26,8+13,4,2+23,16+17,5+20,0+7,3+11,d,27+28,d,d,d,9+31,d,d,d,d,1+35,d,d,d,d,d,21+40,d,d,d,d,d,10+45,d,19+46,6+14','','easy',0,0,0,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653167564390725,1589653145376522307,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,4,1589653167979626830,1589653132168659003,1589653167618916678,0,NULL,NULL,3,NULL,NULL,'3h 4c 3c 7h Jh 4d 2s 8d 5s Td Qh 3d 9s 6h Qc 2d Kd 5h 2h Ts 8s Ac Jd 6d 6c 4s 9h 7c Qd 7d 7s Ah Tc 6s Ad Th 9d 4h 8h 8c Qs 3s Ks 5c Js 2c Kc 5d 9c Jc Kh As','exact 23+27,16,10+21,6+22,25+26,11+19,7+17,4+18,1+12,8+20,3+13,d,d,24+29,d,d,14+31,d,2+32,d,d,d,d,5+36,d,d,d,d,d,d,d,d,15+44,0+9',' 160f95223f400149:23+27 160f95224300014b:16 160f95224980014e:10+21','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653168042541392,1589653145376522309,4503599627370496,'daily','three-pass','2027-01-04',1,1,1,739985,4,1589653168403251544,1589653132168659003,1589653168180953425,1,NULL,NULL,4,NULL,NULL,'9d 5h 5c Qh 8d 8h 7d 6c 2h Td 9c 9h 4d 7s Jd 3d Ac Ah Qs 6d 3s 6h Ks 9s Jc Jh 7c 3c 7h 3h Qc 2d Js 8c Kc As Kd 4h 2c 4s Ts Tc 8s 6s 4c Qd 2s 5s Ad Th Kh 5d','exact 22,21+26,d,d,d,d,25+31,d,d,d,34,d,d,36,d,23+37,d,24+38,17+18,d,d,27+40,d,15+41,d,d,d,d,16+45,11+12,10+44,6+19,7+13,d,d,d,3+48,d,20+49,8+14,4+47,d,50,d,r,d,d,9+29,1+5,d,d,d,2+33,d,d,0+39',' 160f952258800154:21+26 160f95225d000156:d 160f952262c00158:d','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653168470360410,1589653145376522308,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,1,1589653168470360410,1589653132168659003,1589653168537469275,0,NULL,NULL,0,NULL,NULL,'5s 7c 4h Jh 3c 3d 2h Ac Js Qh 8d 6s 3h Qs Ah 4s 8s Qd 9h 9d Tc 4d 6c Qc Ks 2s 8h Ts Jc 5d Td Ad Th Kd 8c Kc Jd 5c 6d 7s 7d As 4c 6h 3s 5h 2c 9s Kh 7h 9c 2d','exact 24,18+21,12+27,7+23,8+25,5+20,14+17,2+19,0+16,d,d,10+29,3+6,d,4+30,d,13+31,d,d,d,d,d,d,26+37,d,d,22+39,d,d,9+41,d,d,d,d,d,d,15+47,1+11','','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653168747184479,1589653145376522308,4503599627370496,'practice','half-open','2027-01-04',0,0,0,NULL,1,1589653168747184479,1589653132168659003,1589653168956899680,0,NULL,NULL,0,NULL,NULL,'Js Tc Qh Td 3c Kh 7d Qc Th 6c 4h Ks 5s 3d Jd 8s 9s 9d 2s As Kc Qs 7h 8d Kd Ah 9h Jc 8h 4c 6d 2d 5d 6s Ac 2h 4s 2c 7s 7c Ad Qd 3s 5h 3h 6h 8c 4d 5c Ts Jh 9c',NULL,'',NULL,NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653169145643364,1589653145376522310,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,1,1589653169145643364,1589653132168659003,1589653169275666789,1,NULL,NULL,0,NULL,NULL,'7h 3c 5c Ks Jh 7s 6s Qd Js Ts Jc 2s Td 4d 8d 4s 6h 9c Ad 6d 8s Th 2d 5d 3d 8h 7c Jd 8c 2h Ac Qc 4c Kc 2c Kd Tc 4h 9d Ah 3h 5h 9s 9h 6c As Kh 7d 3s Qs 5s Qh','exact 22+27,21+24,15+17,10+11,7+18,3,1+12,16+26,0+19,14+23,d,d,8+29,5+6,d,d,d,d,d,4+34,d,d,d,d,13+38,d,d,9+40,d,25+41,2+20','','easy',NULL,NULL,NULL,1,1,NULL);
INSERT INTO "games" VALUES(1589653169510547819,1589653145376522311,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,1,1589653169510547819,1589653132168659003,1589653169560879468,0,NULL,NULL,0,NULL,NULL,'4c 3c 5h 9d 9s 8s 7c 3d 6s Ah 7s 5d Qs 9c Ad Qc 4h Qh 6c Qd 2d Ts 2s Tc 6h Jd Th 9h 4s Kc 2h As 4d 5c Js 8h 3s Td Ks 8c 8d Jc 3h 2c Jh 7d Kh 7h 6d Kd Ac 5s','exact 22+25,16+27,10+24,6+18,d,13+28,9+19,12+14,7+26,5+11,d,d,d,17+31,d,4+32,1+23,0+3,d,d,20+34,d,2+35,d,21+36,d,d,d,d,d,d,d,d,d,8+45,d,d,d,d,d,15+50','','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653169711874413,1589653145376522313,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,3,1589653170139693427,1589653132168659003,1589653169816732014,0,NULL,NULL,2,NULL,NULL,'6h Ah 8h Qd Ts 8c 7s 3s Jh 2h 5h 5c As 7h 3c 6c Jc 2d Qh 2s 7d 4s 4d Js 3d 7c Kh 9c 6d Tc Kd Jd 9h Qc Ad Qs Ac Kc 4c 8s Th Td 9d 3h 5s 8d 6s 2c Ks 4h 9s 5d','exact 26,19+23,16+17,22+27,13+15,8+9,4+24,1+18,5+10,2+11,0+6,d,25+28,d,14+29,d,d,d,21+32,d,d,d,d,d,d,d,d,7+40,d,d,d,d,d,d,20+46,3+12',' 160f9522c2800170:26 160f9522ca400173:19+23','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653170223579509,1589653145376522314,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,1,1589653170223579509,1589653132168659003,1589653170320048502,0,NULL,NULL,0,NULL,NULL,'Jh 5h 6h 3d As 8h Ks Qs Ah 7d Kc 3c 4d Js 6c Th Jc 2c 6s 9h 7s Ad 5c 4s Qh Ts 4h Ac 8s 8d 5d 3s 3h Kh 4c 2s 9c Jd 2d 2h Kd 5s Td 9d Qc Qd Tc 6d 7c 9s 7h 8c','exact 24+27,d,22+28,16+17,10,6,11+25,7+21,3+15,12+19,14+20,9+18,1+5,d,d,d,d,d,d,d,13+35,d,26+36,d,d,0+38,d,d,d,d,d,23+43,d,8+44,d,4+45,d,d,d,2+48','','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653170827559289,1589653145376522306,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,1,1589653170827559289,1589653132168659003,1589653170940805498,0,NULL,NULL,0,NULL,NULL,'4h 6c Qd Jh 5d 8c 3s 7d Qh 9h 5h Ac Jd Qs Qc 7h As 4s 2h Kd 3h 8h 2s 5c Ah 4c Ad 8s Ks 5s 9d Jc 2d 4d 6h 8d 9s Kh 7c Kc Tc Ts 9c Th Js Td 3d 6d 7s 6s 2c 3c','exact 23+27,d,d,d,25+30,19,14+16,11+13,8+26,9+17,12+22,4+5,2+24,1+7,d,d,d,d,15+34,d,d,0+36,d,d,d,d,20+40,d,6+41,3+18,10+21','','easy',NULL,NULL,NULL,0,NULL,NULL);
INSERT INTO "games" VALUES(1589653171125354877,1589653145376522312,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,2,1589653171326681472,1589653132168659003,1589653171326681470,0,NULL,NULL,1,NULL,NULL,'8c 8d As Td Ts 6h Jd 5s Qs 2s Qh Kh Ad Js Kd Th 8s 9h Kc 7c Ah 2d 9d 2h 6s 3d Jc 2c Qc Jh 4c 5d 4s Qd 9c 4h Ac 7d 6c Ks 3s 9s 7h Tc 4d 7s 6d 3c 5h 8h 5c 3h','exact 26+27,19+24,14,18,13+23,8+12,7+16,11,6+21,4+25,2+10,d,20+28,d,9+29,d,22+30,d,1+31,d,17+32,d,d,d,d,d,5+37,d,d,d,15+40,d,d,d,d,d,d,d,3+47,d,0+48',' 160f952311000180:d','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653171540590979,1589653145376522315,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,1,1589653171540590979,1589653132168659003,1589653171611894148,0,NULL,NULL,0,NULL,NULL,'4s 9h 5d 2c Jh Ah 5c 9c 3h Js Jc 9d Ad 6s 6c 4h 5h Ts 7d As Kd 3c 8d 8h Qs 9s Ac Jd 4d 4c Td Kh 2h Th 2s 5s 7s 3s Kc Tc Qd 8s 8c Qh Ks 2d 3d 7h 6d Qc 6h 7c','exact 24+26,20,17+21,11+15,6+23,3+27,14+18,d,1+28,0+7,d,25+29,d,d,d,9+32,d,d,4+34,d,d,13+36,d,d,d,8+39,d,19+40,d,16+41,d,d,12+43,d,d,10+45,d,d,d,d,5+49,2+22','','easy',NULL,NULL,NULL,1,NULL,NULL);
INSERT INTO "games" VALUES(1589653172010353032,1589653145376522314,4503599627370496,'practice','standard','2027-01-04',0,0,0,NULL,46,1589653177932710388,1589653132168659003,1589653174354968969,0,NULL,NULL,45,NULL,NULL,'3d 4h Tc 9d 5c 7c Ks Ah Td Qd 9c 9h Jh 6d 2s 5h 7s 8c 8d 6h Js 6s 8s Kc 3s 2d Qc Ac As 2c 8h 5d Th 3h Ts 7h Kd 2h 9s Qh 3c 5s Ad Kh 4d 7d 4s Jc Jd Qs 6c 4c',NULL,' 160f9523c600018b:23 160f9523cc40018e:26+27 160f9523d3c00191:20+25 160f9523d8400193:d 160f9523dbc00195:d 160f9523df400197:d 160f9523e1800199:d 160f9523e440019c:22+31 160f9523e700019f:16+19 160f9523eb4001a1:d 160f9523f4c001a4:24+32 160f9523f7c001a6:d 160f9523fc0001a8:d 160f9524038001aa:d 160f95240b0001ad:21+35 160f952411c001b0:15+17 160f9524160001b2:d 160f95241e4001b4:36 160f9524234001b6:d 160f9524274001b8:d 160f95242e8001ba:d 160f9524364001bc:d 160f95243b0001be:d 160f95243e4001c1:18+41 160f9524440001c4:12+14 160f9524480001c6:d 160f95244d0001c8:d 160f9524530001ca:43 160f952456c001cc:d 160f95245d0001cf:10+44 160f9524634001d1:d 160f95246ac001d4:13+45 160f9524718001d7:9+42 160f952475c001da:8+40 160f9524780001dc:d 160f95247f0001df:11+46 160f9524820001e1:6 160f952486c001e4:7+39 160f9524888001e6:d 160f95248b0001e8:d 160f95248d0001ea:d 160f95248fc001ec:d 160f9524924001ef:5+50 160f9524948001f1:d 160f95249ac001f4:3+51',NULL,NULL,NULL,NULL,1,NULL,NULL);
CREATE TABLE members (
	player_id BIGINT NOT NULL, 
	server_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	played_on DATE, 
	PRIMARY KEY (player_id, server_id)
)
 WITHOUT ROWID

;
INSERT INTO "members" VALUES(1589653145376522306,4503599627370496,'ada','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522307,4503599627370496,'ben','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522308,4503599627370496,'cy','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522309,4503599627370496,'dee','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522310,4503599627370496,'eli','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522311,4503599627370496,'fay','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522312,4503599627370496,'gus','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522313,4503599627370496,'hal','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522314,4503599627370496,'ida','2027-01-04');
INSERT INTO "members" VALUES(1589653145376522315,4503599627370496,'jo','2027-01-04');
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
	offer_quick_pairs BOOLEAN NOT NULL, 
	language TEXT, 
	challenge_pings BOOLEAN DEFAULT 1 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "players" VALUES(1589653145376522306,NULL,0,0,0,0,0,0,0,0,NULL,1);
INSERT INTO "players" VALUES(1589653145376522311,NULL,0,0,0,0,1,0,1,1,NULL,1);
CREATE TABLE pyramid_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "pyramid_version" VALUES('2');
CREATE TABLE ready_deals (
	shelf TEXT NOT NULL, 
	deck TEXT NOT NULL, 
	best TEXT NOT NULL, 
	PRIMARY KEY (shelf, deck)
);
INSERT INTO "ready_deals" VALUES('three-pass/hard','9d Qh 2c 5c Ad 3c Jc 9s 7h 3s 3h 6s 5h Jd 6c Kd 9h 8s 8h Ac 5d 6h Tc Qs Th Js Ks Kh 7d 2h 7s 4s 4c Td 8d Jh Kc Qc 4h Qd 9c 6d 8c Ts 2s Ah 7c 4d As 2d 3d 5s','exact 26,27,d,d,25+29,19+23,21+28,d,d,d,d,d,d,d,36,d,d,d,d,d,d,d,d,d,d,d,d,d,d,24+50,18+20,13+49,d,17+51,r,d,14+30,9+22,15,d,16+31,d,d,10+33,d,12+34,8+11,7+32,d,d,4+37,d,d,d,d,d,d,5+43,2+6,3+42,d,d,1+45,d,d,0+47');
INSERT INTO "ready_deals" VALUES('three-pass/medium','Jc 6s As 3s Qs 5d Ah Ts 5h 8c 7h 9s 8h Js 9h Qd 3h Jd 5s 6c 2c 2s 8s Ks 4s Jh 4d Th Tc Td 8d Ac 2h Ad 9d 6h 9c 3d 7c Qc Qh 2d Kc 5c 4h 3c Kh 6d 7s Kd 7d 4c','exact 23,21+25,d,d,d,d,d,d,d,24+34,18+22,16+27,15+33,17+32,11+26,10+19,13+20,d,d,d,d,d,d,6+40,d,d,42,d,12+43,d,14+44,8+9,d,7+45,d,46,d,d,d,49,d,d,r,d,3+28,d,d,5+30,d,4+31,d,d,d,d,1+38,d,2+39,d,0+41');
INSERT INTO "ready_deals" VALUES('three-pass/hard','9d Th Ah 3d 4h Jd Js Tc 8c 5c 3h Kh 7s 2s 4c 3c 6s Qh Ks 2h As 7d 5h 2c 7c 8d Qc 6d Jh 5d Kc Qs Td Jc Ts Kd 7h 8h 6h 9s 2d 5s 4d Ad 9h 9c Ac 8s 4s Qd 6c 3s','exact 24+27,d,23+28,d,25+29,18,d,30,d,d,d,d,d,35,d,d,22+37,16+36,d,21+38,15+34,d,d,d,d,d,26+43,17+20,11,d,d,d,d,d,d,d,12+50,7+10,6+19,d,r,d,d,3+32,d,13+33,d,14+39,8+9,d,5+40,d,d,d,4+44,d,d,d,d,d,2+49,d,1+51,0+48');
INSERT INTO "ready_deals" VALUES('three-pass/medium','Ah 5d 9h 3h 8h Qs 3d 3s 7s 5c 2s 7c Th 3c Js 2d Kc 4h Ks 2h 9d 6s Qd As Jd 4d Qc Jh 6h 6d Kd 4c 5s Ts Ac Kh 9c Td 4s Tc 8c 8d 9s 7d 2c Qh 6c Ad 5h Jc 7h 8s','exact 22+23,16,d,d,d,30,d,d,d,d,26+34,d,35,d,25+36,19+27,d,d,20+38,d,d,d,d,d,21+43,15+24,18,10+14,17+42,12+13,9+41,d,d,d,8+46,d,5+47,d,d,d,d,r,d,11+28,d,d,d,d,7+33,4+32,2+31,d,6+37,d,3+39,d,1+40,d,d,0+45');
INSERT INTO "ready_deals" VALUES('three-pass/medium','3d As Ah 8h 6s 5s 6c 8d 8s 7c 4d 6d 7d 8c Kc Js 3h 6h 7s Qd 7h Qs 9c 3c Tc Kd 9h 2s Ac 5c Ts 4c Kh 5d 2h 5h Qc 2d Qh 4s Td 2c Th Jd 4h Ad 9d Ks Jc 3s Jh 9s','exact 25,23+24,17+18,d,21+28,d,d,d,22+31,16+30,11+12,d,32,15+27,10+26,6+20,7+29,d,d,d,d,d,d,d,d,d,d,d,d,d,19+45,14,d,d,47,d,d,d,d,r,d,13+33,d,d,8+35,4+9,3+5,d,2+36,d,d,1+38,d,d,0+40');
INSERT INTO "ready_deals" VALUES('three-pass/hard','6c 5d 3c Qs 2s 5s 9s 7c 2h 6h 8s 4c Td 5h Qh Qd Jd 4d 8h Js 7d 6s Kd 7s 3d 4s 9h 5c 9d Qc Ah As 4h Ad 2c 6d Kh Kc 3s 9c Ks Jh 8c Ts Ac 2d Jc Th 8d Tc 7h 3h','exact 22,d,25+28,d,d,d,d,d,d,d,23+35,16+34,d,36,d,37,d,d,d,40,d,d,d,24+43,17+26,18+27,20+21,d,15+44,d,19+45,13+42,d,d,d,d,d,d,r,d,d,d,d,d,14+33,d,12+38,d,11+39,7+9,d,8+41,5+10,6+32,3+31,d,4+46,d,2+47,d,1+48,d,d,0+50');
INSERT INTO "ready_deals" VALUES('three-pass/medium','5d Qc 4c Tc Ks 2s 4s 3d 6c Kh 3c 6d Jh 5c 9s 8d 6h Ts Kc Th 9d Ad 5h 7s 7h Ah 2c Qd As 3h Jd 2h 8c 6s Jc 9c 3s 4h Js 8s 4d 2d Ac 8h Td Qh 7d Qs 9h 5s 7c Kd','exact 25+27,d,d,d,d,d,22+32,d,23+33,16+24,18,d,26+34,d,d,d,20+37,17+36,d,d,d,d,12+41,d,d,d,d,21+45,d,11+46,7+19,13+15,10+44,6+14,9,d,d,d,d,8+50,4,d,51,r,d,d,3+29,1+28,d,5+30,d,d,2+35,d,d,0+39');
INSERT INTO "ready_deals" VALUES('three-pass/expert','Qs 4c 4s Ac 3c 2s 5c 8d 3s 6d Js 7s 2c Qd Qc Ts 7h 8s 8h 6h Jh 7c Kc Jd 8c Kh 5h Th 9c 2h Ks 7d 4h Kd 9s 5s Ad 5d As 4d Ah Tc Jc 2d Qh Td 3h 6c 9h 9d 6s 3d','exact 22,25,24+26,19+21,d,d,23+29,d,30,d,d,d,33,d,d,18+35,d,13+36,d,17+37,d,d,d,d,d,d,d,d,d,27+46,12+20,8+45,d,16+47,d,d,d,d,15+51,r,d,d,d,d,d,14+38,9+11,d,d,d,d,5+42,d,10+43,6+7,4+41,d,3+44,d,2+48,d,1+49,0+40');
INSERT INTO "ready_deals" VALUES('half-open/easy','6h 9h 6d 9d 3h Qs 4d 7d Jd 2c 7c 4h Ah Ts Tc Kc Th 8h Qc 5s 5h Qh Ks 9c 9s 3d Kh 2s Js 5c Kd Ad Jc 6c 5d 2d Qd 8d 8c Jh 4c Td 4s 3s 8s 3c 7s 2h As 7h 6s Ac','exact 22,15,26,16+25,11+24,6+23,17+20,12+18,8+27,4+14,2+10,d,9+28,d,d,d,21+31,d,d,d,d,d,d,19+37,d,d,d,3+40,d,d,1+42,d,13+43,d,d,d,d,d,5+48,0+7');
INSERT INTO "ready_deals" VALUES('three-pass/easy','8c 8h Td 4s 2c 7s 4c Ad 4h 3c As 8d 5s Ks Ts 9s 8s Kc Jd Kd 6h Qs Ah 3h 4d 7c Kh Ac 7h 9c Th 9h 3d Jh 6s Qd 5h Qc Js 2d 2h 6c 9d 2s 5c 7d Qh 6d 3s 5d Tc Jc','exact 26,21+27,d,20+28,d,d,d,d,d,d,d,d,d,22+37,15+24,d,d,d,d,25+41,19,14+23,17,18+40,13,12+16,d,8+42,d,d,d,d,10+46,d,d,d,11+49,d,d,r,d,6+29,d,9+30,d,d,d,d,5+34,d,7+35,4+33,2+32,3+31,d,1+36,d,d,d,d,0+44');
CREATE TABLE removals (
	server_id BIGINT NOT NULL, 
	player_id BIGINT NOT NULL, 
	PRIMARY KEY (server_id, player_id)
);
CREATE TABLE results (
	server_id BIGINT NOT NULL, 
	player_id BIGINT NOT NULL, 
	game_id BIGINT NOT NULL, 
	season INTEGER, 
	day DATE NOT NULL, 
	variant TEXT NOT NULL, 
	daily BOOLEAN NOT NULL, 
	won BOOLEAN, 
	clean BOOLEAN, 
	moves INTEGER, 
	score INTEGER, 
	points INTEGER, 
	grade TEXT, 
	PRIMARY KEY (server_id, player_id, game_id), 
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "results" VALUES(4503599627370496,1589653145376522306,1589653145376522316,0,'2027-01-04','three-pass',1,1,1,56,100,30,'easy');
INSERT INTO "results" VALUES(4503599627370496,1589653145376522306,1589653159595213003,0,'2027-01-04','half-open',0,1,1,40,100,30,'easy');
CREATE TABLE role_holders (
	server_id BIGINT NOT NULL, 
	role_id BIGINT NOT NULL, 
	player_id BIGINT NOT NULL, 
	PRIMARY KEY (server_id, role_id, player_id)
);
CREATE TABLE servers (
	id INTEGER NOT NULL, 
	season INTEGER DEFAULT '0' NOT NULL, 
	season_day DATE, 
	recap_channel_id BIGINT, 
	recap_day DATE, 
	recap_claimed_at BIGINT, 
	recap_hour INTEGER DEFAULT '1' NOT NULL, 
	public_channels TEXT, 
	variant TEXT, 
	grade TEXT, 
	language TEXT, 
	locale TEXT, 
	ping_role_id BIGINT, 
	champion_role_id BIGINT, 
	trouble TEXT, 
	trouble_day DATE, 
	crowned_week DATE, 
	PRIMARY KEY (id)
);
INSERT INTO "servers" VALUES(4503599627370496,0,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'en-US',NULL,NULL,NULL,NULL,NULL);
CREATE INDEX running_games ON games (player_id) WHERE won IS NULL;
CREATE INDEX games_of_player ON games (player_id, day);
CREATE INDEX games_of_deal ON games (origin_id, player_id) WHERE origin_id IS NOT NULL;
CREATE INDEX running_attempts ON games (origin_id) WHERE won IS NULL AND kind IN ('daily', 'challenge');
CREATE INDEX newest_running_games ON games (id) WHERE won IS NULL;
CREATE UNIQUE INDEX one_running_game ON games (player_id, server_id, kind) WHERE won IS NULL AND kind IN ('ranked', 'practice');
CREATE UNIQUE INDEX one_challenge_attempt ON games (origin_id, player_id) WHERE kind = 'challenge';
CREATE INDEX games_without_par ON games (id) WHERE best IS NULL AND won IS NOT NULL;
CREATE UNIQUE INDEX one_daily_attempt ON games (player_id, day) WHERE kind = 'daily';
CREATE INDEX members_of_server ON members (server_id, played_on);
CREATE INDEX crowns_of_player ON champions (player_id);
CREATE INDEX open_contests ON contests (closes_at);
CREATE UNIQUE INDEX one_open_challenge ON challenges (server_id, pairing);
CREATE INDEX challenges_of_rival ON challenges (rival_id);
CREATE INDEX challenges_to_announce ON challenges (announced);
CREATE INDEX challenges_of_host ON challenges (host_id);
CREATE INDEX results_of_game ON results (game_id);
CREATE INDEX daily_results ON results (server_id, daily, day, won);
COMMIT;
