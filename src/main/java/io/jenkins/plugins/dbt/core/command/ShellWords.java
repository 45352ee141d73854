package io.jenkins.plugins.dbt.core.command;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Splits and quotes words as a POSIX shell does. Nothing is ever evaluated: {@code $NAME} and {@code *} are text. */
public final class ShellWords {
    private static final Pattern BARE = Pattern.compile("[\\w@%+=:,./-]+");
    private static final String OPERATORS = "|&;<>`";

    private final String text;
    private int position;
    private int commandStart;

    ShellWords(String text) {
        this.text = (text.startsWith("\uFEFF") ? text.substring(1) : text).replace("\r\n", "\n");
    }

    /** The word in a form that both a shell and this class read back unchanged. */
    public static String quote(String word) {
        if (BARE.matcher(word).matches()) {
            return word;
        }
        // The empty quotes keep a carriage return from being taken for half of a Windows line end.
        return "'" + word.replace("'", "'\\''").replace("\r\n", "\r''\n") + "'";
    }

    public static String join(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }

    boolean hasNext() {
        return position < text.length();
    }

    /** The line, from 1, on which the command that was read last begins. */
    long line() {
        return 1
                + text.chars().limit(commandStart).filter(ShellWords::isLineEnd).count();
    }

    /** The words up to the next line end that is neither quoted nor escaped. A blank line or a comment has none. */
    List<String> next() {
        commandStart = position;
        List<String> words = new ArrayList<>();
        while (hasNext() && !skipLineEnd("")) {
            if (isBlank(text.charAt(position))) {
                position++;
            } else if (skip("#")) {
                while (hasNext() && !isLineEnd(text.charAt(position))) {
                    position++;
                }
            } else if (!skipLineEnd("\\")) {
                words.add(word());
            }
        }
        return words;
    }

    private String word() {
        StringBuilder word = new StringBuilder();
        while (hasNext() && !isLineEnd(text.charAt(position)) && !isBlank(text.charAt(position))) {
            char c = text.charAt(position++);
            if (c == '\'' || c == '"') {
                quoted(c, word);
            } else if (c == '\\') {
                escaped(word);
            } else if (OPERATORS.indexOf(c) >= 0 || (c == '$' && skip("("))) {
                throw new BadInputException(Texts.text("command.shell.operator", c == '$' ? "$(" : c));
            } else {
                word.append(c);
            }
        }
        return word.toString();
    }

    private void quoted(char quote, StringBuilder word) {
        while (hasNext()) {
            char c = text.charAt(position++);
            if (c == quote) {
                return;
            } else if (c == '\\' && quote == '"' && hasNext() && "$`\"\\\n".indexOf(text.charAt(position)) >= 0) {
                escaped(word);
            } else {
                word.append(c);
            }
        }
        throw new BadInputException(Texts.text("command.shell.openQuote", quote));
    }

    private void escaped(StringBuilder word) {
        if (!hasNext()) {
            throw new BadInputException(Texts.text("command.shell.lastBackslash"));
        }
        if (!skipLineEnd("")) {
            word.append(text.charAt(position++));
        }
    }

    private boolean skip(String expected) {
        boolean found = text.startsWith(expected, position);
        position += found ? expected.length() : 0;
        return found;
    }

    private boolean skipLineEnd(String prefix) {
        return skip(prefix + "\n") || skip(prefix + "\r");
    }

    private static boolean isLineEnd(int c) {
        return c == '\n' || c == '\r';
    }

    /** Takes in the no-break spaces that come with a command copied from a web page. */
    private static boolean isBlank(char c) {
        return c == '\t' || Character.isSpaceChar(c);
    }
}
