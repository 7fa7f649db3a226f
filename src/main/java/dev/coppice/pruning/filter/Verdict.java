package dev.coppice.pruning.filter;

/** A verdict says how many of some rows pass a test. Only {@link #SOME} needs no proof. */
public enum Verdict {
    NONE,
    SOME,
    ALL;

    static Verdict of(boolean mayPass, boolean mayFail) {
        if (!mayPass) {
            return NONE;
        }
        return mayFail ? SOME : ALL;
    }

    /** The verdict on these rows and some others, taken together. */
    public Verdict with(Verdict other) {
        return this == other ? this : SOME;
    }

    /** That of the opposite test. */
    Verdict complement() {
        return of(this != ALL, this != NONE);
    }
}
