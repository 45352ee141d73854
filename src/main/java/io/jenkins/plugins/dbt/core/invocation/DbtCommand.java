package io.jenkins.plugins.dbt.core.invocation;

import java.util.List;
import java.util.function.UnaryOperator;

public final class DbtCommand {
    private DbtCommand() {}
    public static DbtCommand parse(String line) { throw new UnsupportedOperationException(); }
    public static List<DbtCommand> parseLines(String text) { throw new UnsupportedOperationException(); }
    public DbtCommand withDefaults(Options options) { throw new UnsupportedOperationException(); }
    public DbtCommand withArguments(List<String> arguments) { throw new UnsupportedOperationException(); }
    public DbtCommand expand(UnaryOperator<String> expander) { throw new UnsupportedOperationException(); }
    public String name() { throw new UnsupportedOperationException(); }
    /** One line for people, which {@link #parse} reads back as an equal command. */
    public String display() { throw new UnsupportedOperationException(); }
    public boolean isPlainSelection() { throw new UnsupportedOperationException(); }
    public boolean canRetry() { throw new UnsupportedOperationException(); }
}
