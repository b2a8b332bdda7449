# Every figure. The last two are drawn from the tables' records.
name: figures
parts: [fig2, fig3, fig4, fig5, fig6]
renders: [ranks, headline]
