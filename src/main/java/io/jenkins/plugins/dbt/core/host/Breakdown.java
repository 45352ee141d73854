package io.jenkins.plugins.dbt.core.host;

import io.jenkins.plugins.dbt.core.Texts;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says why an invocation broke off. Java has no exception for a full disk, so that goes by the system's words. */
public final class Breakdown {
    private static final Pattern NO_ROOM = Pattern.compile("No space left|quota exceeded|File too large");

    private Breakdown() {}

    public static String describe(IOException failure) {
        Throwable root = causes(failure).reduce((outer, inner) -> inner).orElseThrow();
        if (causes(failure).anyMatch(cause -> NO_ROOM.matcher(cause.toString()).find())) {
            return Texts.text("host.diskFull", root);
        }
        return causes(failure).anyMatch(FileSystemException.class::isInstance)
                ? Texts.text("host.fileFailed", root)
                : Texts.text("host.agentLost", root);
    }

    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
