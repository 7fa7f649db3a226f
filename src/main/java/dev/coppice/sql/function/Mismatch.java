package dev.coppice.sql.function;

/** Why one signature does not fit a call. Another may, so this is routine and carries no stack trace. */
final class Mismatch extends Exception {

    Mismatch(String reason) {
        super(reason, null, false, false);
    }
}
