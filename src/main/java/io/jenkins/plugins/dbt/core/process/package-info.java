/** One dbt process as the host sees it: its control files, its log and its memory. */
package io.jenkins.plugins.dbt.core.process;
