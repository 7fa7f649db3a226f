package dev.coppice.api;

import com.google.common.base.Throwables;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.history.Faults;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.beans.TypeMismatchException;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.util.DisconnectedClientHelper;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/** Answers a failed request with BigQuery's error JSON. */
@RestControllerAdvice(basePackageClasses = ApiErrors.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
public final class ApiErrors {

    @ExceptionHandler(Exception.class)
    void handle(Exception thrown, HttpServletResponse response) throws IOException {
        if (DisconnectedClientHelper.isClientDisconnectedException(thrown)) {
            return;
        }
        if (response.isCommitted()) {
            // The client must see a broken reply, not a short one that looks whole.
            throw new IOException(thrown);
        }
        response.resetBuffer();
        send(explain(thrown), response);
    }

    private static CoppiceException explain(Exception thrown) {
        Throwable cause = thrown instanceof HttpMessageNotReadableException ? Throwables.getRootCause(thrown) : thrown;
        if (cause instanceof JacksonException json) {
            return CoppiceException.invalid("Invalid JSON payload received. " + json.getOriginalMessage());
        }
        if (thrown instanceof TypeMismatchException mismatch) {
            return CoppiceException.invalid(
                    "Invalid value for " + mismatch.getPropertyName() + ": " + mismatch.getValue());
        }
        boolean badRequest = thrown instanceof HttpMessageNotReadableException || thrown instanceof ErrorResponse;
        return badRequest && !(cause instanceof CoppiceException)
                ? CoppiceException.invalid("The request could not be read: " + cause.getMessage())
                : Faults.explain(cause);
    }

    public static void send(CoppiceException failure, HttpServletResponse response) throws IOException {
        int status = failure.reason().httpStatus();
        ObjectNode body = Wire.object();
        ObjectNode error = body.putObject("error").put("code", status).put("message", failure.getMessage());
        error.putArray("errors").add(describe(failure).put("domain", "global"));
        error.put("status", statusName(status));
        response.setStatus(status);
        Wire.send(body, response);
    }

    /** One entry of a list of errors. */
    static ObjectNode describe(CoppiceException failure) {
        ObjectNode error = Wire.object().put("reason", failure.reason().code()).put("message", failure.getMessage());
        return failure.reason() == Reason.INVALID_QUERY ? error.put("location", "query") : error;
    }

    private static String statusName(int status) {
        return switch (status) {
            case 401 -> "UNAUTHENTICATED";
            case 403 -> "PERMISSION_DENIED";
            case 404 -> "NOT_FOUND";
            case 409 -> "ALREADY_EXISTS";
            case 412 -> "FAILED_PRECONDITION";
            case 429 -> "RESOURCE_EXHAUSTED";
            default -> "INVALID_ARGUMENT";
        };
    }
}
