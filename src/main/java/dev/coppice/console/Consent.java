package dev.coppice.console;

import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a dialog's request until its user has agreed to what it destroys. Any handler may take one. Agreement is to
 * the very words that were shown, so a loss that has changed since is asked about again.
 *
 * @param consent the tokens that the form sent
 */
public record Consent(@Nullable List<String> consent) {

    /**
     * Returns if the user has agreed, and otherwise throws a {@link Question}. Call it once in a request, and only for a
     * user who may know what it says.
     *
     * @param subject tells what is destroyed from anything else that the same words could describe
     * @param loss whole sentences
     */
    public void require(Object subject, String loss) {
        List<String> given = consent == null ? List.of() : consent;
        String exactly = token(subject, loss);
        // Figures that never stand still, as under streaming inserts, would otherwise be asked about for ever.
        String whateverItHolds = token(subject, "");
        if (given.contains(exactly) || given.contains(whateverItHolds)) {
            return;
        }
        throw given.isEmpty()
                ? new Question(loss, exactly)
                : new Question("This has changed meanwhile. " + loss, whateverItHolds);
    }

    /** The same for any number of sentences. The conflicts, with others' changes, are the subject. */
    public void requireAll(List<String> conflicts, List<String> losses) {
        if (!conflicts.isEmpty() || !losses.isEmpty()) {
            require(conflicts, Joiner.on('\n').join(Iterables.concat(conflicts, losses)));
        }
    }

    /** For a dialog that states the loss as it opens, to send as its field {@code consent}. */
    public static String token(Object subject, String loss) {
        return Hashing.sha256()
                .hashString(subject + "\n" + loss, StandardCharsets.UTF_8)
                .toString();
    }
}
