package dev.coppice.console;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import java.util.Map;
import org.springframework.http.ResponseEntity;

/** Ends a request for want of {@link Consent}. Its dialog shows the text, with a box to tick before it is sent again. */
final class Question extends CoppiceException {
    /** It travels in a header, where a character may take six bytes. */
    private static final int MAX_TEXT_LENGTH = 900;

    private final String token;

    Question(String text, String token) {
        super(Reason.CONDITION_NOT_MET, Formats.shorten(text, MAX_TEXT_LENGTH));
        this.token = token;
    }

    ResponseEntity<Void> toResponse() {
        Map<String, String> question = Map.of("text", text(), "token", token);
        return ResponseEntity.noContent()
                .header("HX-Trigger", Notice.JSON.writeValueAsString(Map.of("question", question)))
                .build();
    }
}
