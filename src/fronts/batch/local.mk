libhoshi_a_SOURCES += \
	src/fronts/batch/file_messages.c \
	src/fronts/batch/file_messages.h \
	src/fronts/batch/match.c \
	src/fronts/batch/match.h \
	src/fronts/batch/match_game.c \
	src/fronts/batch/match_game.h \
	src/fronts/batch/match_result.c \
	src/fronts/batch/match_result.h \
	src/fronts/batch/openings.c \
	src/fronts/batch/openings.h \
	src/fronts/batch/review.c \
	src/fronts/batch/review.h \
	src/fronts/batch/review_file.c \
	src/fronts/batch/review_file.h \
	src/fronts/batch/review_report.c
