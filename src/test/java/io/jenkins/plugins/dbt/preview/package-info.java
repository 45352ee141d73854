/** The scheduler, ledger, API and pages around a local dbt, without Jenkins. It is never shipped. */
package io.jenkins.plugins.dbt.preview;
