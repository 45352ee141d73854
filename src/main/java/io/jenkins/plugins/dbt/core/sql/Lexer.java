package io.jenkins.plugins.dbt.core.sql;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.sql.Dialect.Rule;
import io.jenkins.plugins.dbt.core.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a script into tokens, in one pass. It knows just enough SQL to tell code from strings and comments. */
final class Lexer {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");

    private final String script;
    private final Dialect dialect;
    private final List<Token> tokens = new ArrayList<>();
    private int at;

    private Lexer(String script, Dialect dialect) {
        this.script = script;
        this.dialect = dialect;
    }

    /** @throws BadInputException if a string, a name or a comment is never closed */
    static List<Token> tokens(String script, Dialect dialect) {
        Lexer lexer = new Lexer(script, dialect);
        while (lexer.at < script.length()) {
            if (!lexer.skipBlank()) {
                int start = lexer.at;
                Kind kind = lexer.read();
                lexer.tokens.add(new Token(kind, script.substring(start, lexer.at), start));
            }
        }
        return lexer.tokens;
    }

    private boolean skipBlank() {
        if (isBlank(script.charAt(at))) {
            at++;
        } else if (sees("--") || sees("#", Rule.HASH_COMMENTS) || sees("//", Rule.SLASH_COMMENTS)) {
            while (at < script.length() && !sees("\n") && !sees("\r")) {
                at++;
            }
        } else if (sees("/*")) {
            skipComment();
        } else {
            return false;
        }
        return true;
    }

    private void skipComment() {
        int start = at;
        int depth = 0;
        do {
            if (at >= script.length()) {
                throw Enclosure.COMMENT.neverClosed(script, start);
            }
            int change = sees("*/") ? -1 : sees("/*") && (depth == 0 || dialect.has(Rule.NESTED_COMMENTS)) ? 1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private Kind read() {
        if (sees("'") || sees("\"", Rule.DOUBLE_QUOTED_STRINGS)) {
            String quote = script.substring(at, at + 1);
            String delimiter = sees(quote.repeat(3), Rule.TRIPLE_QUOTES) ? quote.repeat(3) : quote;
            readQuoted(delimiter, backslashEscapes(), Enclosure.STRING);
            return Kind.STRING;
        }
        if (sees("\"") || sees("`", Rule.BACKTICKS) || sees("[", Rule.BRACKETS)) {
            readQuoted(sees("[") ? "]" : script.substring(at, at + 1), false, Enclosure.QUOTED_NAME);
            return Kind.QUOTED_NAME;
        }
        if (sees("$", Rule.DOLLAR_QUOTES)) {
            Matcher tag = DOLLAR_TAG.matcher(script).region(at, script.length());
            if (tag.lookingAt()) {
                readQuoted(tag.group(), false, Enclosure.DOLLAR_QUOTE);
                return Kind.STRING;
            }
        }
        if (!isLetter(script.charAt(at++))) {
            return Kind.SIGN;
        }
        while (at < script.length() && (isLetter(script.charAt(at)) || sees("$"))) {
            at++;
        }
        return Kind.WORD;
    }

    private boolean backslashEscapes() {
        return dialect.has(Rule.BACKSLASHES)
                ? !(dialect.has(Rule.RAW_STRINGS) && hasPrefix("r"))
                : dialect.has(Rule.E_STRINGS) && hasPrefix("e");
    }

    private boolean hasPrefix(String letter) {
        Token last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
        return last != null && last.end() == at && last.is(letter);
    }

    /** Goes from an opening delimiter to past the closing one. A delimiter of one character is escaped by doubling. */
    private void readQuoted(String closing, boolean backslashes, Enclosure enclosure) {
        int start = at;
        at += closing.length();
        while (at < script.length()) {
            if (backslashes && sees("\\") || closing.length() == 1 && sees(closing + closing)) {
                at += 2;
            } else if (sees(closing)) {
                at += closing.length();
                return;
            } else {
                at++;
            }
        }
        throw enclosure.neverClosed(script, start);
    }

    private boolean sees(String text) {
        return script.startsWith(text, at);
    }

    private boolean sees(String text, Rule rule) {
        return dialect.has(rule) && sees(text);
    }

    /** Files that were joined leave byte-order marks between statements, and web pages leave no-break spaces. */
    private static boolean isBlank(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF';
    }

    private static boolean isLetter(char c) {
        return c == '_' || Character.isLetterOrDigit(c) || c > 127 && !isBlank(c);
    }
}
