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
INSERT INTO "challenges" VALUES(1589617066413916632,4503599627370496,1589251985146642517,1589251985146642518,0,1589251984588800083,1589617066652991961,0,1,1,'tie',1,NULL);
INSERT INTO "challenges" VALUES(1589617230998405606,4503599627370496,1589251985146642518,1589251985146642519,0,1589251984588800083,1589617231170372071,0,1,0,NULL,0,'1589251985146642518 1589251985146642519');
INSERT INTO "challenges" VALUES(1589617835217257005,4503599627370496,1589251985146642522,NULL,1,1589251984588800083,1589617835561189934,0,0,0,NULL,0,'1589251985146642522');
CREATE TABLE champions (
	server_id BIGINT NOT NULL, 
	week DATE NOT NULL, 
	player_id BIGINT NOT NULL, 
	points INTEGER NOT NULL, 
	PRIMARY KEY (server_id, week, player_id)
);
INSERT INTO "champions" VALUES(4503599627370496,'2026-12-28',1589251985146642516,120);
CREATE TABLE contests (
	id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	day DATE NOT NULL, 
	closes_at BIGINT NOT NULL, 
	variant TEXT NOT NULL, 
	grade TEXT, 
	deck TEXT NOT NULL, 
	best TEXT NOT NULL, 
	rating INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "contests" VALUES(739984,'daily','2027-01-03',1799024400,'three-pass','expert','3s 2s 8c Qc 6s Kc Td 8s 4d 4h Jh 6d 5s 3c 4c 6c 4s As 2h Qd Ac 9d Jc Th 9h Js 3h 5d 9s Tc 3d 5h Ah Kd 6h Qh 7s 7d Ks 8h 7h Ad 7c 5c 2c 8d Qs Ts 9c 2d Jd Kh','exact d,d,d,23+30,d,d,d,33,d,d,d,d,d,38,d,d,d,d,d,d,25+44,d,27+45,d,d,26+47,19+20,14+24,17+46,d,d,22+49,16+21,d,d,51,r,d,d,d,d,d,d,d,15+36,10+18,d,d,12+39,d,d,d,11+42,6+13,d,7+43,3+41,d,8+48,4+40,d,1+50,r,d,9+28,5,d,d,2+31,0+29',1633);
INSERT INTO "contests" VALUES(739985,'daily','2027-01-04',1799110800,'three-pass','easy','6h Kd 6d Jh Ts Ks 9c 4c As Jc 6c 7h Ah 2c 5c Jd 2h 7s 8c 3c Js 8h 3d Td 2s 8s Ac Qc Kh 4s 8d 4h Kc 5h 5s Tc 9d Qh 3h 3s 4d 6s 9s Ad 5d 7d 2d Qd Qs 9h Th 7c','exact 26+27,20+24,d,28,d,d,d,d,32,d,25+33,19+23,14+21,d,18+34,d,22+35,13+15,9+16,10+17,d,d,12+37,d,d,d,d,11+41,6+40,d,7+42,d,d,d,d,3+46,d,8+47,5,d,d,d,d,r,d,d,d,d,d,4+38,1,d,d,d,d,2+45,d,d,d,d,0+51',552);
INSERT INTO "contests" VALUES(739986,'daily','2027-01-05',1799197200,'three-pass','medium','3c Qd 4d 8h Jc 2c 3h 4c 3d 6h Ac 4s Jd 8c Kh Kc 5c 6d Ks 9h 2s Qh As Th 7s Tc 3s 8s Td 8d 5h Ah Jh 2h 5d 4h 2d 9d Qs Ts 7h 7c 9s Kd 7d 6c 6s Js Qc 9c 5s Ad','exact 21+22,15,23+26,d,d,16+29,d,d,d,d,d,27+34,d,d,d,d,10+38,d,d,d,d,d,43,d,d,24+45,17+44,11+42,6+25,18,12+20,7+19,14,d,d,d,d,d,13+50,d,r,d,d,3+30,d,d,d,d,d,d,d,8+39,d,9+40,4+5,2+37,d,d,d,d,d,d,1+51,r,d,0+28',1216);
INSERT INTO "contests" VALUES(1589617066413916632,'challenge','2027-01-04',1799064681,'half-open','easy','Qd Jh Qh Td Kc 5c 2h 4s Jd 3h 7h 6s 9s 6c Tc 7c 8h Js Ah Ad 9c 3d 5h Ts 2c Kh 6h 4h Ac 8d 3s Qc 2d Jc Kd 9d 3c 7s 8s 2s 4c 6d 9h Th 7d 8c 5s 4d 5d Ks As Qs','exact 25,21+23,17+24,12+27,7+20,4,2+19,16+22,10+11,6+8,13+15,d,d,5+29,d,14+30,d,d,1+32,d,d,d,d,d,26+37,0+18,3+9',NULL);
INSERT INTO "contests" VALUES(1589617230998405606,'challenge','2027-01-04',1799152200,'half-open','easy','2s Kh 3h 5s Td Qh Jd 2h 9s Ad Kd 6d 8c 5c 8d Tc 9c 8s 2d Qd Js Qc Jh Ah 9h 7d 4c 3d 2c Ac 4s Th 6h 8h Jc 4h 7s As Ks 5h 4d 7h 6s 9d 6c 3c Ts 3s 7c Qs 5d Kc','exact 21+23,15+27,10,24+26,6+18,3+17,1,0+20,13+14,9+19,11+25,7+22,d,d,5+29,d,16+30,d,d,d,d,d,8+35,d,d,d,d,12+39,2+4',NULL);
INSERT INTO "contests" VALUES(1589617835217257005,'challenge','2027-01-04',1799152200,'half-open','easy','Qh 9d Th 5c 7d 7s 9h 4c 8d 3d 4h 9s As Jc Qd Qs 5h Tc 4s 2s Ac 5s 2d 8c Jh 8s 4d 2c 6s 7h Kd 3s Jd Ah 8h Ts Kh 6c Ad Js 9c Td 5d 6h 6d Qc 3c Ks 3h 7c 2h Kc','exact 24+27,21+23,15+20,16+25,11+18,12+14,9+17,6+7,3+8,1+26,d,5+28,d,d,d,2+31,d,22+32,d,0+33,d,d,d,d,4+37,d,d,d,10+40,13+19',NULL);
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
	points INTEGER, 
	deck TEXT NOT NULL, 
	best TEXT, 
	log TEXT NOT NULL, 
	grade TEXT, 
	cleared INTEGER, 
	teaches BOOLEAN DEFAULT 0 NOT NULL, 
	chose_private BOOLEAN, 
	review TEXT, 
	deal_rating INTEGER, 
	difficulty TEXT, 
	rated TEXT, 
	rating_before INTEGER, 
	rating_after INTEGER, 
	rating_number INTEGER, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES(1589252112418603114,1589251985146642516,4503599627370496,'daily','three-pass','2027-01-03',1,1,1,739984,44,1589253119382913221,0,1589252112426991723,1,1,1,70,120,'3s 2s 8c Qc 6s Kc Td 8s 4d 4h Jh 6d 5s 3c 4c 6c 4s As 2h Qd Ac 9d Jc Th 9h Js 3h 5d 9s Tc 3d 5h Ah Kd 6h Qh 7s 7d Ks 8h 7h Ad 7c 5c 2c 8d Qs Ts 9c 2d Jd Kh','exact d,d,d,23+30,d,d,d,33,d,d,d,d,d,38,d,d,d,d,d,d,25+44,d,27+45,d,d,26+47,19+20,14+24,17+46,d,d,22+49,16+21,d,d,51,r,d,d,d,d,d,d,d,15+36,10+18,d,d,12+39,d,d,d,11+42,6+13,d,7+43,3+41,d,8+48,4+40,d,1+50,r,d,9+28,5,d,d,2+31,0+29',' 160e28693000006d:d 160e286e1840006f:d 160e287301400071:d 160e287cd1800074:23+30 160e2881b8400076:d,d,d,d,d,d,d,d,d 160e2886a4800078:d,d,d,d,d 160e288b8e80007a:25+44 160e28907840007c:d 160e28956140007e:27+45 160e289a4c800080:d,d 160e289f39400082:26+47 160e28a421c00084:19+20 160e28adef400087:14+24 160e28b2da800089:17+46 160e28b7c140008b:d 160e28bca7c0008d:d 160e28c676400090:22+49 160e28d03fc00093:16+21 160e28d527800095:d 160e28da0d400097:d 160e28def3800099:r,d,d,d,d,d,d,d 160e28e3d980009b:15+36 160e28e8bf80009d:10+18 160e28eda580009f:d 160e28f28ac000a1:d 160e28f770c000a3:12+39 160e28fc568000a5:d 160e29013cc000a7:d,d 160e2906228000a9:11+42 160e290b088000ab:6+13 160e290fef0000ad:d 160e2914d44000af:7+43 160e2919ba0000b1:3+41 160e291e9fc000b3:d 160e2923868000b5:8+48 160e29286b4000b7:4+40 160e292d510000b9:d 160e2932388000bb:1+50 160e29371e0000bd:r,d 160e293c050000bf:9+28 160e2940eb0000c1:d,d 160e2945d14000c3:2+31 160e294ab70000c5:0+29','expert',28,1,NULL,NULL,1633,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589253119538102471,1589251985146642517,4503599627370496,'daily','three-pass','2027-01-03',1,1,1,739984,3,1589253144892670154,0,1589253119705874632,1,0,0,1,0,'3s 2s 8c Qc 6s Kc Td 8s 4d 4h Jh 6d 5s 3c 4c 6c 4s As 2h Qd Ac 9d Jc Th 9h Js 3h 5d 9s Tc 3d 5h Ah Kd 6h Qh 7s 7d Ks 8h 7h Ad 7c 5c 2c 8d Qs Ts 9c 2d Jd Kh','exact d,d,d,23+30,d,d,d,33,d,d,d,d,d,38,d,d,d,d,d,d,25+44,d,27+45,d,d,26+47,19+20,14+24,17+46,d,d,22+49,16+21,d,d,51,r,d,d,d,d,d,d,d,15+36,10+18,d,d,12+39,d,d,d,11+42,6+13,d,7+43,3+41,d,8+48,4+40,d,1+50,r,d,9+28,5,d,d,2+31,0+29',' 160e2950a78000ca:d','expert',0,1,NULL,NULL,1633,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589614373364564175,1589251985146642516,4503599627370496,'daily','three-pass','2027-01-04',1,1,2,739985,36,1589615159825924376,0,1589614374811599056,1,1,1,61,30,'6h Kd 6d Jh Ts Ks 9c 4c As Jc 6c 7h Ah 2c 5c Jd 2h 7s 8c 3c Js 8h 3d Td 2s 8s Ac Qc Kh 4s 8d 4h Kc 5h 5s Tc 9d Qh 3h 3s 4d 6s 9s Ad 5d 7d 2d Qd Qs 9h Th 7c','exact 26+27,20+24,d,28,d,d,d,d,32,d,25+33,19+23,14+21,d,18+34,d,22+35,13+15,9+16,10+17,d,d,12+37,d,d,d,d,11+41,6+40,d,7+42,d,d,d,d,3+46,d,8+47,5,d,d,d,d,r,d,d,d,d,d,4+38,1,d,d,d,d,2+45,d,d,d,d,0+51',' 160f71dfe98000d2:26+27 160f71e4d30000d4:20+24 160f71e9bac000d6:d 160f71eea20000d8:d 160f71f38b0000da:d 160f71f8770000dc:d 160f71fd630000de:d 160f72024e0000e0:d 160f7207370000e2:25+33 160f720c220000e4:19+23 160f7215f78000e7:14+21 160f721ae10000e9:d 160f721fcc0000eb:18+34 160f7224b70000ed:d 160f7229a74000ef:22+35 160f722e91c000f1:13+15 160f72337f0000f3:9+16 160f72386a0000f5:10+17 160f723d508000f7:d,d 160f72423cc000f9:12+37 160f7247274000fb:d,d,d,d 160f724c144000fd:11+41 160f7255e1c00100:6+40 160f725acac00102:d 160f725fb4c00104:7+42 160f7264a0c00106:d,d,d,d 160f726989800108:3+46 160f726e7440010a:d 160f72735cc0010c:8+47 160f72784680010e:d,d,d,d,r,d,d,d,d,d 160f727d30800110:4+38 160f72821a400112:d,d,d,d 160f728701800114:2+45 160f728be8c00116:d,d,d,d 160f7290d3000118:0+51','easy',28,0,NULL,'[[true,[["remove",[26,27]],["remove",[20,24]],["draw",[]],["remove",[28]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[32]],["draw",[]],["remove",[25,33]],["remove",[19,23]],["remove",[14,21]],["draw",[]],["remove",[18,34]],["draw",[]],["remove",[22,35]],["remove",[13,15]],["remove",[9,16]],["remove",[10,17]],["draw",[]],["draw",[]],["remove",[12,37]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[11,41]],["remove",[6,40]],["draw",[]],["remove",[7,42]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[3,46]],["draw",[]],["remove",[8,47]],["remove",[5]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["redeal",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[4,38]],["remove",[1]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[2,45]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[0,51]]],true],true,0.99,[[1,"routine",0.99],[2,"routine",0.99],[3,"routine",0.99],[5,"routine",0.99],[6,"routine",0.99],[7,"routine",0.99],[8,"routine",0.99],[10,"routine",0.99],[11,"routine",0.99],[12,"routine",0.99],[13,"routine",0.99],[14,"no-choice",0.99],[15,"routine",0.99],[16,"no-choice",0.99],[17,"routine",0.99],[18,"routine",0.99],[19,"routine",0.99],[20,"routine",0.99],[21,"no-choice",0.99],[23,"routine",0.99],[24,"no-choice",0.99],[28,"routine",0.99],[29,"routine",0.99],[30,"no-choice",0.99],[31,"routine",0.99],[32,"no-choice",0.99],[36,"routine",0.99],[37,"no-choice",0.99],[38,"routine",0.99],[40,"no-choice",1.0],[50,"routine",1.0],[52,"no-choice",1.0],[56,"routine",1.0],[57,"no-choice",1.0],[61,"routine",1.0]],[],null]',552,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589615186371674396,1589251985146642516,4503599627370496,'ranked','three-pass','2027-01-04',1,1,0,NULL,41,1589616037165269357,1589251984588800083,1589615186489114909,0,1,1,73,50,'8c Js 9d 9c Td 5s Kd 3s 3c 6c Jd 8h Qs Ks Qc As 7s 7c 4c 7h 5c 3h Qd Ts Qh Jh 8s Kh 2d Ah 6s 2s Jc 4d 6d 2c 3d 9s 9h 2h Ac 6h 4s Kc Tc 7d 5d Ad Th 5h 4h 8d','exact 27,21+23,d,25+28,d,22+29,15+24,d,16+30,d,10+31,d,d,d,d,d,d,18+37,d,d,d,d,17+41,d,d,43,d,d,d,26+46,11+20,6,d,12+47,d,7+48,d,d,3+50,d,r,d,d,d,19+34,13,d,d,d,d,d,14+40,d,d,8+44,d,9+45,d,d,5+51,r,d,d,d,d,4+36,1+35,2+33,d,d,d,d,0+49',' 160f729dce00011f:21+23 160f72a2b7000121:d 160f72a79f000123:25+28 160f72ac86000125:d 160f72b16ac00127:22+29 160f72b652800129:15+24 160f72bb37c0012b:d 160f72c01e80012d:16+30 160f72c50500012f:d 160f72c9e9c00131:10+31 160f72ced1800133:d,d,d 160f72d3b9000135:d,d,d 160f72d8a0000137:18+37 160f72dd85c00139:d,d,d,d 160f72e26d00013b:17+41 160f72e75680013d:d,d,d,d,d 160f72ec3d40013f:26+46 160f72f123c00141:11+20 160f72f609000143:d 160f72faf0c00145:12+47 160f72ffd7400147:d 160f7304be800149:7+48 160f7309a600014b:d,d 160f730e8dc0014d:3+50 160f73137500014f:d,r,d,d,d 160f73185d000151:19+34 160f731d48800153:d,d,d,d,d 160f73222f000155:14+40 160f732716000157:d,d 160f732bfb800159:8+44 160f7330e200015b:d 160f7335cac0015d:9+45 160f733ab240015f:d,d 160f733f97000161:5+51 160f734481c00163:r,d,d,d,d 160f73496f800165:4+36 160f734e5c800167:1+35 160f735347000169:2+33 160f73582f40016b:d,d,d,d 160f735d1880016d:0+49','medium',28,0,NULL,'[[true,[["remove",[27]],["remove",[21,23]],["draw",[]],["remove",[25,28]],["draw",[]],["remove",[22,29]],["remove",[15,24]],["draw",[]],["remove",[16,30]],["draw",[]],["remove",[10,31]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[18,37]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[17,41]],["draw",[]],["draw",[]],["remove",[43]],["draw",[]],["draw",[]],["draw",[]],["remove",[26,46]],["remove",[11,20]],["remove",[6]],["draw",[]],["remove",[12,47]],["draw",[]],["remove",[7,48]],["draw",[]],["draw",[]],["remove",[3,50]],["draw",[]],["redeal",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[19,34]],["remove",[13]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[14,40]],["draw",[]],["draw",[]],["remove",[8,44]],["draw",[]],["remove",[9,45]],["draw",[]],["draw",[]],["remove",[5,51]],["redeal",[]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[4,36]],["remove",[1,35]],["remove",[2,33]],["draw",[]],["draw",[]],["draw",[]],["draw",[]],["remove",[0,49]]],true],true,0.99,[[2,"routine",0.99],[3,"no-choice",0.99],[4,"routine",0.99],[5,"no-choice",0.99],[6,"routine",0.9545454545454546],[7,"routine",0.9545454545454546],[8,"no-choice",0.99],[9,"routine",0.99],[10,"no-choice",0.9166666666666666],[11,"routine",0.9166666666666666],[12,"no-choice",0.9583333333333334],[15,"routine",0.9583333333333334],[18,"routine",0.9583333333333334],[19,"no-choice",0.99],[23,"routine",0.99],[24,"routine",0.99],[30,"good",0.99],[31,"routine",0.99],[33,"no-choice",0.99],[34,"routine",0.99],[35,"no-choice",0.99],[36,"routine",0.99],[37,"no-choice",0.99],[39,"routine",0.99],[40,"no-choice",1.0],[45,"good",1.0],[47,"no-choice",1.0],[52,"good",1.0],[53,"no-choice",1.0],[55,"routine",1.0],[56,"no-choice",1.0],[57,"good",1.0],[58,"no-choice",1.0],[60,"good",1.0],[61,"no-choice",1.0],[66,"good",1.0],[67,"routine",1.0],[68,"routine",1.0],[69,"no-choice",1.0],[73,"no-choice",1.0]],[],null]',994,'rated','games',1100,1229,1);
INSERT INTO "games" VALUES(1589616123093975414,1589251985146642516,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,8323500278245773,4,1589616211535069566,0,1589616123270136183,1,1,1,11,0,'Tc 3h 5s 5c Td 6s 3c 7h 6h 7s 3d Ts 8d 8h','win 8+9,5+7,4+6,d,d,d,3+12,1+11,d,2+13,0+10',' 160f737be600017a:8+9 160f7380cbc0017c:5+7 160f7385b1c0017e:4+6,d,d,d,3+12,1+11,d,2+13,0+10',NULL,10,0,1,NULL,700,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589616236772196736,1589251985146642516,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,25900464873882985,5,1589616325116821896,0,1589616123270136183,1,1,1,8,0,'3d 7c 6h 6d 7s 3h 7h Th 6c Td 3s Tc 9c 4d 3c Ts','win 6+8,d,9+10,5+7,3+4,1+2,d,0+11',' 160f739175800182:6+8 160f73965a000184:d 160f739b3ec00186:9+10 160f73a023c00188:5+7,3+4,1+2,d,0+11',NULL,10,0,1,NULL,850,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589616350353949066,1589251985146642516,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,3991746292300842,10,1589616565064565149,0,1589616123270136183,1,1,1,12,0,'Th 7h 3d Qh 6d 6s 7d As 6h 7c Ac Qs Td Tc 3h','win 8+9,d,d,7+11,4+6,3+10,1+5,d,2+12,d,d,0+14',' 160f73b0d540018d:8+9 160f73b5ba80018f:d 160f73baa0c00191:d 160f73bf85000193:7+11 160f73c46ac00195:4+6 160f73c951400197:3+10 160f73ce36800199:1+5 160f73d31cc0019b:d 160f73d801c0019d:2+12,d,d,0+14',NULL,10,0,1,NULL,800,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589616590297498015,1589251985146642516,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,37521025083121576,9,1589616762788250031,0,1589616123270136183,1,1,1,12,0,'3d Td 3c Ah Ts 6d Jd Jc 2h 3h Qd Th 7s Qs 2c','win 7+8,4+9,d,d,d,5+12,d,d,6+14,3+13,1+2,0+11',' 160f73e3c58001a1:7+8 160f73e8ac0001a3:4+9 160f73ed910001a5:d,d,d 160f73f276c001a7:5+12 160f73f75b8001a9:d,d 160f73fc40c001ab:6+14 160f7401260001ad:3+13 160f74060b0001af:1+2,0+11',NULL,10,0,1,NULL,946,NULL,'puzzles',1100,1212,1);
INSERT INTO "games" VALUES(1589616788113457588,1589251985146642516,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,4618456754587371,2,1589616788113457588,0,1589616788184760757,1,0,0,0,0,'3h Td 3d 3s Jd 4c Jh 9c 6c 7h Ts 2c 7s Th 2s 6d','win 8+9,5+7,d,d,6+11,3+10,d,d,d,4+14,1+2,0+13','',NULL,0,0,1,NULL,1045,NULL,'puzzles',1212,1020,2);
INSERT INTO "games" VALUES(1589616842832347578,1589251985146642516,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,54063624739500058,2,1589616889145852350,0,1589616842949788091,1,NULL,NULL,1,NULL,'7d 8c 4c 9d 8d 9h 2c 8s 5s 5d 5h Jh 4s 6s 7c','win 7+8,4+9,d,d,6+11,d,5+12,2+3,1+10,d,0+13',' 160f7423768001be:7+8',NULL,NULL,0,1,NULL,831,NULL,'puzzles',NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589616889250709952,1589251985146642516,4503599627370496,'ranked','three-pass','2027-01-04',1,1,0,NULL,3,1589616939829821893,1589251984588800083,1589616889368150465,0,NULL,NULL,4,NULL,'4d 9c Kd 5h 6s 2c 9d Ah 4s Tc Qh 7h Qs Js 8h 5c Qc Qd 7d 6h Ad 7s 4h Kh Ts Kc 3d Td Jd 8c 6c Ks 9h 5s 8d 2h 6d 5d Jh 8s Jc Th 9s As 3s 4c 2d Ac 3c 2s 3h 7c','exact 23,25,24+26,d,d,d,18+30,d,31,d,22+32,d,d,d,d,21+36,d,d,d,15+39,d,d,d,d,17+43,d,27+44,16+20,11+19,d,d,13+46,d,12+47,7+10,6+8,3+14,d,9+48,d,d,d,4+51,r,d,5+28,2,d,d,d,d,d,d,d,d,d,d,1+45,0+42',' 160f7429608001c3:24+26 160f742f438001c5:d','medium',NULL,0,NULL,NULL,1133,'rated','games',NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589616939917902279,1589251985146642517,4503599627370496,'daily','three-pass','2027-01-04',1,1,1,739985,3,1589616990480237004,0,1589616940031148488,1,NULL,NULL,2,NULL,'6h Kd 6d Jh Ts Ks 9c 4c As Jc 6c 7h Ah 2c 5c Jd 2h 7s 8c 3c Js 8h 3d Td 2s 8s Ac Qc Kh 4s 8d 4h Kc 5h 5s Tc 9d Qh 3h 3s 4d 6s 9s Ad 5d 7d 2d Qd Qs 9h Th 7c','exact 26+27,20+24,d,28,d,d,d,d,32,d,25+33,19+23,14+21,d,18+34,d,22+35,13+15,9+16,10+17,d,d,12+37,d,d,d,d,11+41,6+40,d,7+42,d,d,d,d,3+46,d,8+47,5,d,d,d,d,r,d,d,d,d,d,4+38,1,d,d,d,d,2+45,d,d,d,d,0+51',' 160f74352c4001ca:26+27 160f743b0e8001cc:20+24','easy',NULL,1,NULL,NULL,552,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589616990534762958,1589251985146642517,4503599627370496,'ranked','three-pass','2027-01-04',1,1,0,NULL,2,1589617036776964562,1589251984588800083,1589616990610260431,0,NULL,NULL,1,NULL,'7s 4s 3s Td 8h 2c Jh 3d As Kc Ks 5s 9c 5d Qc Kd 2d 4d 5h Th 6c 6d 2s 3h Jc 8s 8d Jd Qs Ts Js 4h Ac Tc 4c 7c 5c 7d 6h 9s Ah 9h Qd Ad 6s Kh 2h 9d 8c 7h Qh 3c','exact 22+24,d,d,23+29,d,16+30,d,d,d,d,d,21+35,15,10,d,d,d,d,d,d,17+41,11+25,18+26,d,d,d,d,45,d,27+46,d,d,d,20+49,d,d,19+51,r,d,d,12+31,d,d,7+33,d,d,d,d,d,d,d,d,d,d,d,13+48,8+14,9,5+6,d,r,d,d,d,d,4+36,2+3,d,d,d,1+39,0+38',' 160f7445d60001d2:22+24','hard',NULL,1,NULL,NULL,1297,'hard',NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617091860759002,1589251985146642517,4503599627370496,'challenge','half-open','2027-01-04',1,0,0,1589617066413916632,3,1589617091860759002,0,1589617091994976731,1,0,0,0,0,'Qd Jh Qh Td Kc 5c 2h 4s Jd 3h 7h 6s 9s 6c Tc 7c 8h Js Ah Ad 9c 3d 5h Ts 2c Kh 6h 4h Ac 8d 3s Qc 2d Jc Kd 9d 3c 7s 8s 2s 4c 6d 9h Th 7d 8c 5s 4d 5d Ks As Qs','exact 25,21+23,17+24,12+27,7+20,4,2+19,16+22,10+11,6+8,13+15,d,d,5+29,d,14+30,d,d,1+32,d,d,d,d,d,26+37,0+18,3+9','','easy',0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617176132714976,1589251985146642518,4503599627370496,'challenge','half-open','2027-01-04',1,0,0,1589617066413916632,3,1589617176132714976,0,1589617176350818785,1,0,0,0,0,'Qd Jh Qh Td Kc 5c 2h 4s Jd 3h 7h 6s 9s 6c Tc 7c 8h Js Ah Ad 9c 3d 5h Ts 2c Kh 6h 4h Ac 8d 3s Qc 2d Jc Kd 9d 3c 7s 8s 2s 4c 6d 9h Th 7d 8c 5s 4d 5d Ks As Qs','exact 25,21+23,17+24,12+27,7+20,4,2+19,16+22,10+11,6+8,13+15,d,d,5+29,d,14+30,d,d,1+32,d,d,d,d,d,26+37,0+18,3+9','','easy',0,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617256348778985,1589251985146642518,4503599627370496,'challenge','half-open','2027-01-04',1,0,0,1589617230998405606,2,1589617281741095404,0,1589617256545911274,1,NULL,NULL,1,NULL,'2s Kh 3h 5s Td Qh Jd 2h 9s Ad Kd 6d 8c 5c 8d Tc 9c 8s 2d Qd Js Qc Jh Ah 9h 7d 4c 3d 2c Ac 4s Th 6h 8h Jc 4h 7s As Ks 5h 4d 7h 6s 9d 6c 3c Ts 3s 7c Qs 5d Kc','exact 21+23,15+27,10,24+26,6+18,3+17,1,0+20,13+14,9+19,11+25,7+22,d,d,5+29,d,16+30,d,d,d,d,d,8+35,d,d,d,d,12+39,2+4',' 160f747edf0001ec:21+23','easy',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617311176720878,1589251985146642519,4503599627370496,'challenge','half-open','2027-01-04',1,0,0,1589617230998405606,2,1589617336459985393,0,1589617311256412655,1,NULL,NULL,1,NULL,'2s Kh 3h 5s Td Qh Jd 2h 9s Ad Kd 6d 8c 5c 8d Tc 9c 8s 2d Qd Js Qc Jh Ah 9h 7d 4c 3d 2c Ac 4s Th 6h 8h Jc 4h 7s As Ks 5h 4d 7h 6s 9d 6c 3c Ts 3s 7c Qs 5d Kc','exact 21+23,15+27,10,24+26,6+18,3+17,1,0+20,13+14,9+19,11+25,7+22,d,d,5+29,d,16+30,d,d,d,d,d,8+35,d,d,d,d,12+39,2+4',' 160f748b9c8001f1:21+23','easy',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617336548065779,1589251985146642518,4503599627370496,'practice','standard','2027-01-04',0,0,0,NULL,11,1589617551476785671,1589251984588800083,1589617336808112628,0,NULL,NULL,14,NULL,'3d 4h Tc 9d 5c 7c Ks Ah Td Qd 9c 9h Jh 6d 2s 5h 7s 8c 8d 6h Js 6s 8s Kc 3s 2d Qc Ac As 2c 8h 5d Th 3h Ts 7h Kd 2h 9s Qh 3c 5s Ad Kh 4d 7d 4s Jc Jd Qs 6c 4c',NULL,' 160f74918e0001f6:23 160f7496748001f8:26+27 160f749b5ac001fa:20+25 160f74a03f8001fc:d,d,d,d 160f74a5294001fe:22+31 160f74aef5c00201:16+19 160f74b3df400203:d 160f74b8c6000205:24+32 160f74bdac800207:d,d,d 0:doomed=0',NULL,NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617551669723659,1589251985146642518,4503599627370496,'puzzle','endgame','2027-01-04',1,0,0,8323500278245773,1,1589617551669723659,0,1589617551741026828,1,NULL,NULL,0,NULL,'Tc 3h 5s 5c Td 6s 3c 7h 6h 7s 3d Ts 8d 8h','win 8+9,5+7,4+6,d,d,d,3+12,1+11,d,2+13,0+10','',NULL,NULL,0,1,NULL,700,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617551741026830,1589251985146642519,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,2,1589617577057845778,0,1589617551875244559,1,NULL,NULL,1,NULL,'Qc Qd Qh Tc 9c Jh Jc Qs 8s 9h 2s Kc 7h Jd 3d 5h Td 2d 4s Ad 2c 7s 8c Th 4c Ks 3s Ts 6h 6d 8d 7d As 9s Ac 5c 6c 7c 3h 5d 4d 8h Kd Ah Js 3c 9d Kh 6s 4h 5s 2h','exact 25,d,21+28,15+22,16+26,11,7+19,13+20,14+23,6+17,9+24,5+10,4+18,d,12+29,d,d,d,2+32,d,d,1+34,d,8+35,d,d,d,27+38,d,d,d,d,d,0+43,d,d,3+45',' 160f74c3a1400212:25','easy',NULL,1,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617606539608597,1589251985146642520,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,2,1589617652911833625,1589251984588800083,1589617606669632022,0,NULL,NULL,1,NULL,'8c 3h 5d 5h 8h 6c 2s 4s Ts 7d 3c Qc 2h 4h 3s As Jd 9d 8d 4d Qs 9s 9c 4c 3d Jh 9h 6s Js Th Kc Tc 5s 7h Ah 8s Kh 2d 5c Kd 7s Ac 7c Jc 6d Td Ks Qd 2c Ad Qh 6h','exact 23+26,19+22,15+20,13+17,12+25,7+21,8+10,5+9,3+4,2+18,d,d,24+29,d,d,14+31,d,0+32,d,27+33,d,11+34,d,d,d,d,d,d,d,d,d,d,d,1+45,6+16',' 160f74d54a800219:23+26','easy',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617729076199970,1589251985146642521,4503599627370496,'ranked','half-open','2027-01-04',1,1,0,NULL,2,1589617754451739172,1589251984588800083,1589617729269137955,0,NULL,NULL,1,NULL,'8c 2s 7s 3c Jd 9h 4s 3s Td Qs 7d 5d Kh Qc 9c Ks 8s Tc 6c Jh 4h Th 3h Js Ac Ah 3d 4c Kd 6h 2c 6s 8h 7c 2d 6d 5s 9s 5h Qd 5c Kc Ts As 8d 7h 4d 9d Qh Ad 2h Jc','exact d,d,d,23+30,17+22,12,15,8+26,7+21,5+20,14+27,9+25,11+16,2+18,10+29,d,d,d,d,4+34,d,d,0+36,d,6+37,d,d,d,d,d,3+42,13+24,1+19',' 160f74eceec00224:d','easy',NULL,1,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "games" VALUES(1589617758788649509,1589251985146642522,4503599627370496,'ranked','three-pass','2027-01-04',1,1,0,NULL,3,1589617834911072811,1589251984588800083,1589617759140971046,0,NULL,NULL,1,NULL,'9d Ks 7c 8h 7s 4h 9h 2s Jd 5d 3h 6d 8c Ts 7h 2h Ad 5h 6h Kh 8d 5c 3c Qs Qd Ac 9s 4s As Qc 4c Jc Jh Td 3d 8s Th 3s 6c 5s Qh 2c 2d 7d 6s Js Kc 4d Ah Kd Tc 9c','exact 26+27,d,23+28,d,25+29,19,d,d,d,d,22+33,16+24,17+20,14+18,12+21,15+32,d,13+34,d,9+35,d,10+36,d,d,d,d,d,d,d,11+43,8+42,5+6,d,d,7+45,4+44,d,46,d,d,d,49,d,d,r,d,d,d,d,2+38,d,3+39,1,d,d,d,0+47',' 160f74f9c3400229:hint= 160f74ffaa80022b:26+27','medium',NULL,1,NULL,NULL,980,'rated','games',NULL,NULL,NULL);
CREATE TABLE members (
	player_id BIGINT NOT NULL, 
	server_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	played_on DATE, 
	PRIMARY KEY (player_id, server_id)
)
 WITHOUT ROWID

;
INSERT INTO "members" VALUES(1589251985146642516,4503599627370496,'ada','2027-01-04');
INSERT INTO "members" VALUES(1589251985146642517,4503599627370496,'ben','2027-01-04');
INSERT INTO "members" VALUES(1589251985146642518,4503599627370496,'cyd','2027-01-04');
INSERT INTO "members" VALUES(1589251985146642519,4503599627370496,'dee','2027-01-04');
INSERT INTO "members" VALUES(1589251985146642520,4503599627370496,'eli','2027-01-04');
INSERT INTO "members" VALUES(1589251985146642521,4503599627370496,'fay','2027-01-04');
INSERT INTO "members" VALUES(1589251985146642522,4503599627370496,'gus','2027-01-04');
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
	language TEXT, 
	challenge_pings BOOLEAN DEFAULT 1 NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "players" VALUES(1589251985146642516,NULL,0,0,1,0,0,0,0,NULL,1);
INSERT INTO "players" VALUES(1589251985146642521,NULL,0,0,1,0,1,0,1,NULL,1);
CREATE TABLE puzzles (
	id INTEGER NOT NULL, 
	deck TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	deviation DOUBLE NOT NULL, 
	games INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "puzzles" VALUES(3991746292300842,'Th 7h 3d Qh 6d 6s 7d As 6h 7c Ac Qs Td Tc 3h',800.0,150.0,0);
INSERT INTO "puzzles" VALUES(4618456754587371,'3h Td 3d 3s Jd 4c Jh 9c 6c 7h Ts 2c 7s Th 2s 6d',1126.5301112495047,139.92507807265906,1);
INSERT INTO "puzzles" VALUES(8323500278245773,'Tc 3h 5s 5c Td 6s 3c 7h 6h 7s 3d Ts 8d 8h',700.0,150.0,0);
INSERT INTO "puzzles" VALUES(21214267619748374,'Ad 8c 2c 3d Jc Td 5h 8s Ts 5c 3h 2s Qd 8h Js 5s',1043.0,150.0,0);
INSERT INTO "puzzles" VALUES(25900464873882985,'3d 7c 6h 6d 7s 3h 7h Th 6c Td 3s Tc 9c 4d 3c Ts',850.0,150.0,0);
INSERT INTO "puzzles" VALUES(37521025083121576,'3d Td 3c Ah Ts 6d Jd Jc 2h 3h Qd Th 7s Qs 2c',913.24820007518918,139.62786019114967,1);
INSERT INTO "puzzles" VALUES(42158834551725852,'3d 3c 7h 2d Jh 2c 4c 6h 9h Js 7s Jc Td 6d Th 2h',805.0,150.0,0);
INSERT INTO "puzzles" VALUES(54063624739500058,'7d 8c 4c 9d 8d 9h 2c 8s 5s 5d 5h Jh 4s 6s 7c',831.0,150.0,0);
INSERT INTO "puzzles" VALUES(60317727553462630,'2d 7d 7c 6c Qd 6s 6d 7s 7h 8s Jc Ah 6h 5s',1167.0,150.0,0);
CREATE TABLE pyramid_version (
	version_num VARCHAR(32) NOT NULL, 
	PRIMARY KEY (version_num)
);
INSERT INTO "pyramid_version" VALUES('4');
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
INSERT INTO "ratings" VALUES(1589251985146642516,'games',1228.8892088549562,252.20205427719063,1);
INSERT INTO "ratings" VALUES(1589251985146642516,'puzzles',1019.5413892740411,214.94832201123467,2);
CREATE TABLE ready_deals (
	kind TEXT NOT NULL, 
	deck TEXT NOT NULL, 
	best TEXT NOT NULL, 
	rating INTEGER, 
	PRIMARY KEY (kind, deck)
);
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
	points INTEGER, 
	grade TEXT, 
	PRIMARY KEY (server_id, player_id, game_id), 
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "results" VALUES(4503599627370496,1589251985146642516,1589252112418603114,0,'2027-01-03','three-pass',1,1,1,70,120,'expert');
INSERT INTO "results" VALUES(4503599627370496,1589251985146642516,1589614373364564175,0,'2027-01-04','three-pass',1,1,1,61,30,'easy');
INSERT INTO "results" VALUES(4503599627370496,1589251985146642516,1589615186371674396,0,'2027-01-04','three-pass',0,1,1,73,50,'medium');
INSERT INTO "results" VALUES(4503599627370496,1589251985146642517,1589253119538102471,0,'2027-01-03','three-pass',1,0,0,1,0,'expert');
CREATE TABLE role_holders (
	server_id BIGINT NOT NULL, 
	role_id BIGINT NOT NULL, 
	player_id BIGINT NOT NULL, 
	PRIMARY KEY (server_id, role_id, player_id)
);
CREATE TABLE servers (
	id INTEGER NOT NULL, 
	seasons TEXT, 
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
	checked_on DATE, 
	used_on DATE, 
	PRIMARY KEY (id)
);
INSERT INTO "servers" VALUES(4503599627370496,NULL,NULL,NULL,NULL,1,NULL,NULL,NULL,NULL,'en-US',NULL,NULL,NULL,NULL,'2026-12-28',NULL,'2027-01-04');
CREATE TABLE used_tries (
	day DATE NOT NULL, 
	player_id BIGINT NOT NULL, 
	subject_id BIGINT NOT NULL, 
	games INTEGER NOT NULL, 
	PRIMARY KEY (day, player_id, subject_id)
);
CREATE UNIQUE INDEX one_challenge_attempt ON games (origin_id, player_id) WHERE kind = 'challenge';
CREATE INDEX running_attempts ON games (origin_id) WHERE won IS NULL AND kind IN ('daily', 'challenge');
CREATE UNIQUE INDEX one_running_game ON games (player_id, server_id, kind) WHERE won IS NULL AND rated IS NULL AND kind IN ('ranked', 'practice');
CREATE INDEX rated_games ON games (player_id, rated, day) WHERE rating_number IS NOT NULL;
CREATE INDEX games_of_player ON games (player_id, day);
CREATE UNIQUE INDEX one_rated_game ON games (player_id, rated) WHERE won IS NULL AND rated IS NOT NULL;
CREATE INDEX newest_running_games ON games (id) WHERE won IS NULL;
CREATE INDEX games_of_deal ON games (origin_id, player_id) WHERE origin_id IS NOT NULL;
CREATE UNIQUE INDEX one_daily_attempt ON games (player_id, day) WHERE kind = 'daily';
CREATE INDEX running_games ON games (player_id) WHERE won IS NULL;
CREATE INDEX games_without_par ON games (id) WHERE best IS NULL AND won IS NOT NULL;
CREATE INDEX members_of_server ON members (server_id, played_on);
CREATE INDEX crowns_of_player ON champions (player_id);
CREATE INDEX puzzles_by_rating ON puzzles (value);
CREATE INDEX open_contests ON contests (closes_at);
CREATE INDEX challenges_to_announce ON challenges (announced);
CREATE INDEX challenges_of_host ON challenges (host_id);
CREATE UNIQUE INDEX one_open_challenge ON challenges (server_id, pairing);
CREATE INDEX challenges_of_rival ON challenges (rival_id);
CREATE INDEX daily_results ON results (server_id, daily, day, won);
CREATE INDEX results_of_game ON results (game_id);
COMMIT;
