package dev.coppice.bench;

import java.nio.charset.StandardCharsets;
import org.springframework.util.DigestUtils;

/** How a key is spelled. Keys are made from ranks, of which the lowest are the commonest, and do not sort as those do. */
enum KeyType {
    NUMBER,
    HEX,
    LABEL;

    private static final long STRIDE = 48_271;
    private static final long RANKS = 1_000_003;

    /** In DuckDB's SQL, from an expression. */
    String of(String rank) {
        String number = "(%s * %d %% %d)".formatted(rank, STRIDE, RANKS);
        return switch (this) {
            case NUMBER -> number;
            case HEX -> "left(md5(%s::VARCHAR), 16)".formatted(rank);
            case LABEL -> "'key-' || " + number;
        };
    }

    String literal(long rank) {
        return switch (this) {
            case NUMBER -> String.valueOf(number(rank));
            case HEX -> "'" + md5(rank).substring(0, 16) + "'";
            case LABEL -> "'key-" + number(rank) + "'";
        };
    }

    /** A comparison that holds for this key and its neighbours, which are up to 1% of all. */
    String around(long rank) {
        return switch (this) {
            case NUMBER -> "BETWEEN %d AND %d".formatted(number(rank), number(rank) + RANKS / 100);
            case HEX -> "LIKE '" + md5(rank).substring(0, 2) + "%'";
            case LABEL -> "LIKE 'key-" + number(rank) / 10_000 + "%'";
        };
    }

    static String md5(long number) {
        return DigestUtils.md5DigestAsHex(String.valueOf(number).getBytes(StandardCharsets.UTF_8));
    }

    private static long number(long rank) {
        return rank * STRIDE % RANKS;
    }
}
