package dev.coppice.catalog.commit;

/** The database failed during a commit, which may or may not be on the disk. The commit's files must be left alone. */
public final class UnknownOutcomeException extends RuntimeException {

    public UnknownOutcomeException(RuntimeException cause) {
        super(
                "The catalog could not be written, perhaps because the disk is full. The change was either made whole "
                        + "or not at all: check before you repeat it.",
                cause);
    }
}
