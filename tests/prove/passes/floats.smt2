; What a claim may use besides prelude.smt2 when T is a float type.

; x * 2^exponent, rounded once: an exponent field of 15 bits holds the product exactly. Beyond 4096
; nothing changes, since every result has overflowed or vanished by then. With fewer than three more
; digits than T has, cvc5 crashes.
(define-fun scale ((x T) (exponent Whole)) T
  ((_ to_fp exponent-width digits) RNE
    (fp.mul RNE ((_ to_fp 15 wide-digits) RNE x)
                (fp #b0 ((_ extract 14 0) (bvadd (clamp exponent -4096 4096) 16383))
                        (_ bv0 wide-fraction-width)))))

; Whether C's frexp gives this exponent for x.
(define-fun is-exponent-of ((x T) (exponent Whole)) Bool
  (ite (or (fp.isNormal x) (fp.isSubnormal x))
       (let ((significand (fp.abs (scale x (bvneg exponent)))))
         (and (fp.leq 0.5 significand) (fp.lt significand 1.0)))
       (= exponent 0)))
