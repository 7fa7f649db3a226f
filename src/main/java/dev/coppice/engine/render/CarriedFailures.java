package dev.coppice.engine.render;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Our own failures travel through an engine as text, between marks that none of its messages has. */
public final class CarriedFailures {
    private static final Pattern OWN = Pattern.compile("\u0002(\\w+) (.*)\u0003", Pattern.DOTALL);

    private CarriedFailures() {}

    public static String wrap(CoppiceException failure) {
        return "\u0002" + failure.reason() + " " + failure.text().replace("\0", "\\x00") + "\u0003";
    }

    /** The failure that an engine's message carries, if any. */
    public static Optional<CoppiceException> unwrap(String message, Throwable cause) {
        Matcher own = OWN.matcher(message);
        return own.find()
                ? Optional.of(new CoppiceException(Reason.valueOf(own.group(1)), own.group(2), null, cause))
                : Optional.empty();
    }
}
