package dev.coppice.console;

import dev.coppice.common.CoppiceException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.ResponseEntity;
import org.springframework.validation.BindException;
import org.springframework.validation.FieldError;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.servlet.ModelAndView;

/** Shows a refusal where the user is looking: as a page if they asked for one, and otherwise as a notice. */
@ControllerAdvice(basePackageClasses = Problems.class)
class Problems {
    private final Shell shell;

    Problems(Shell shell) {
        this.shell = shell;
    }

    @ExceptionHandler
    ModelAndView refused(CoppiceException problem, HttpServletRequest request) {
        if (Shell.isFromScript(request) && request.getHeader("Coppice-Page") == null) {
            return new ModelAndView(Notice.ofProblem(problem.getMessage()));
        }
        ModelAndView page = new ModelAndView("pages/problem", "problem", problem);
        if (!Shell.isFromScript(request)) {
            page.setStatus(HttpStatusCode.valueOf(problem.reason().httpStatus()));
        }
        return shell.complete(page, request);
    }

    @ExceptionHandler
    ResponseEntity<Void> asked(Question question) {
        return question.toResponse();
    }

    @ExceptionHandler
    ModelAndView badField(BindException problem, HttpServletRequest request) {
        FieldError error = Objects.requireNonNull(problem.getFieldError());
        return badValue(error.getField(), error.getRejectedValue(), request);
    }

    @ExceptionHandler
    ModelAndView badParameter(MethodArgumentTypeMismatchException problem, HttpServletRequest request) {
        return badValue(problem.getName(), problem.getValue(), request);
    }

    private ModelAndView badValue(String name, @Nullable Object value, HttpServletRequest request) {
        return refused(CoppiceException.invalid("Invalid value for " + name + ": \"" + value + "\""), request);
    }
}
