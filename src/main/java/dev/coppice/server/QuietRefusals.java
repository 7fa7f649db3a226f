package dev.coppice.server;

import dev.coppice.common.CoppiceException;
import org.springframework.boot.SpringBootExceptionReporter;

/** A refusal to start is one line, which {@code main} prints. This keeps Spring from adding a stack trace. */
final class QuietRefusals implements SpringBootExceptionReporter {

    @Override
    public boolean reportException(Throwable failure) {
        return failure instanceof CoppiceException;
    }
}
